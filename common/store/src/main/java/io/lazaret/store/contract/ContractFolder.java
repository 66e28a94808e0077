package io.lazaret.store.contract;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lazaret.core.contract.ContractParser;
import io.lazaret.core.error.LazaretException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads contract files. It needs no server, so a broken contract can stop start-up before anything is made. */
public final class ContractFolder {
    private ContractFolder() {}

    /** Every contract in the folder and below it. A folder that does not exist has none. */
    public static List<ContractFile> read(Path folder) {
        Map<String, ContractFile> byName = new LinkedHashMap<>();
        for (Path path : list(folder)) {
            add(readFile(path), byName);
        }
        return List.copyOf(byName.values());
    }

    public static ContractFile readFile(Path path) {
        return ContractFile.parse(path.toString(), text(path));
    }

    /** The text of a YAML file, up to a little past the size that a contract may have. */
    public static String text(Path path) {
        try (InputStream in = Files.newInputStream(path)) {
            byte[] bytes = in.readNBytes(4 * ContractParser.LONGEST_FILE + 4);
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException e) {
            throw LazaretException.invalid("BAD_CONTRACT", path + " is not UTF-8. Save it as UTF-8.");
        } catch (IOException e) {
            throw unreadable(path, e);
        }
    }

    /** Files and folders whose names begin with a dot are left out: editors and Kubernetes keep their copies there. */
    public static List<Path> list(Path folder) {
        if (!Files.exists(folder)) {
            return List.of();
        }
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.filter(path -> !path.getFileName().toString().startsWith("."))
                    .sorted()
                    .flatMap(path -> Files.isDirectory(path)
                            ? list(path).stream()
                            : Stream.of(path).filter(file -> file.toString().matches("(?is).*\\.ya?ml")))
                    .toList();
        } catch (IOException e) {
            throw unreadable(folder, e);
        }
    }

    /** Refuses a second contract for the same stream or glob. */
    public static void add(ContractFile file, Map<String, ContractFile> byName) {
        ContractFile other = byName.putIfAbsent(file.contract().name(), file);
        if (other != null) {
            throw LazaretException.invalid(
                    "BAD_CONTRACT",
                    "%s and %s are both contracts for %s. Keep one."
                            .formatted(
                                    other.file(), file.file(), file.contract().name()));
        }
    }

    private static LazaretException unreadable(Path path, IOException cause) {
        return LazaretException.invalid(
                "BAD_CONTRACT",
                "%s cannot be read (%s). Check the path and its permissions."
                        .formatted(path, cause.getClass().getSimpleName()));
    }
}
