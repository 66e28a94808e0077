package io.lazaret.standalone.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import io.lazaret.core.error.LazaretException;
import io.lazaret.platform.disk.Disk;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The layout of a backup. Its checksums are written last, in the form of {@code sha256sum}, so one that has them is whole. */
record BackupFolder(Path root) {
    private static final String SUMS = "SHA256SUMS";
    private static final String MANIFEST = "backup.json";
    private static final Pattern SUM = Pattern.compile("([0-9a-f]{64})  (.+)");

    BackupFolder {
        root = root.toAbsolutePath().normalize();
    }

    /** Only its owner can enter it. */
    void create() throws IOException {
        Files.createDirectories(root);
        try (Stream<Path> present = Files.list(root)) {
            if (present.findAny().isPresent()) {
                throw LazaretException.invalid(
                        "BACKUP_EXISTS", "%s is not empty. Nothing was written. Name a new folder.".formatted(root));
            }
        }
        Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwx------"));
        Files.createDirectory(root.resolve("store"));
    }

    Path table(String name) {
        return root.resolve("store").resolve(name + ".copy.gz");
    }

    /** Puts everything on disk, and then says that it is whole. */
    void seal(Manifest manifest) throws IOException {
        Files.writeString(
                root.resolve(MANIFEST),
                JsonMapper.shared().writerWithDefaultPrettyPrinter().writeValueAsString(manifest));
        Path draft = root.resolve(SUMS + ".draft");
        try (BufferedWriter sums = Files.newBufferedWriter(draft, UTF_8)) {
            FileTrees.forEach(root, file -> {
                if (!file.equals(draft)) {
                    sums.write(checksum(file) + "  " + root.relativize(file) + "\n");
                }
            });
        }
        FileTrees.flush(root);
        Files.move(draft, root.resolve(SUMS));
        Disk.force(root);
    }

    /** Reads every byte. */
    Manifest verify() throws IOException {
        if (!Files.isRegularFile(root.resolve(SUMS))) {
            throw damaged("it has no %s, so it is no backup or was never finished".formatted(SUMS));
        }
        long listed = 0;
        try (BufferedReader sums = Files.newBufferedReader(root.resolve(SUMS), UTF_8)) {
            for (String line = sums.readLine(); line != null; line = sums.readLine()) {
                verify(line, ++listed);
            }
        }
        try (Stream<Path> files = Files.walk(root)) {
            if (files.filter(Files::isRegularFile).count() != listed + 1 || !Files.exists(root.resolve(MANIFEST))) {
                throw damaged("it has other files than %s lists".formatted(SUMS));
            }
        }
        JsonNode manifest = JsonMapper.shared().readTree(root.resolve(MANIFEST));
        if (manifest.path("format").asInt(0) != Manifest.FORMAT) {
            throw damaged("its format is not one that this release knows");
        }
        return JsonMapper.shared().treeToValue(manifest, Manifest.class);
    }

    private void verify(String line, long number) throws IOException {
        Matcher sum = SUM.matcher(line);
        if (!sum.matches() || !root.resolve(sum.group(2)).normalize().startsWith(root)) {
            throw damaged("line %d of %s names no file of it".formatted(number, SUMS));
        }
        Path file = root.resolve(sum.group(2));
        if (!Files.isRegularFile(file)) {
            throw damaged(sum.group(2) + " is missing");
        }
        if (!checksum(file).equals(sum.group(1))) {
            throw damaged(sum.group(2) + " has changed since it was written");
        }
    }

    private static String checksum(Path file) throws IOException {
        return MoreFiles.asByteSource(file).hash(Hashing.sha256()).toString();
    }

    private LazaretException damaged(String why) {
        return LazaretException.invalid(
                "DAMAGED_BACKUP",
                "%s cannot be restored: %s. Nothing was changed. Use another copy or an earlier backup."
                        .formatted(root, why));
    }
}
