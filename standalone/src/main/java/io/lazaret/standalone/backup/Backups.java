package io.lazaret.standalone.backup;

import io.lazaret.core.error.LazaretException;
import io.lazaret.platform.pg.Database;
import io.lazaret.platform.work.Failures;
import io.lazaret.standalone.config.ConfigFile;
import io.lazaret.standalone.config.NamedStore;
import io.lazaret.standalone.embedded.EmbeddedStore;
import io.lazaret.standalone.embedded.PostgresPrograms;
import io.lazaret.standalone.run.DataDirLock;
import io.lazaret.standalone.run.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/** Takes and restores backups of one installation: its store, keys, blobs and local archive. */
public final class Backups {
    private static final String KEYS = "keys";

    private final ConfigFile config;
    private final Path dataDir;
    private final Path embeddedStore;
    private final BackupFolder backup;
    private final List<String> folders;

    public Backups(ConfigFile config, Path folder, boolean withKeys) {
        this.config = config;
        this.dataDir = config.properties().dataDir();
        this.embeddedStore = dataDir.resolve("store");
        this.backup = new BackupFolder(folder);
        // The keys come last, so that they are as new as anything that was sealed with them.
        this.folders = withKeys ? List.of("blobs", "archive", KEYS) : List.of("blobs", "archive");
    }

    private interface Work {
        Manifest run(Resources open) throws IOException, SQLException;
    }

    /** Lazaret may be running. */
    public Manifest take() {
        if (backup.root().startsWith(dataDir)) {
            throw LazaretException.invalid(
                    "BACKUP_IN_DATA_DIR",
                    "A backup inside %s would be lost with it. Nothing was written. Name a folder elsewhere."
                            .formatted(dataDir));
        }
        return attempt("The backup is not whole and cannot be restored. Remove it, and take another.", open -> {
            StoreCopy store = open.add(new StoreCopy(storeToRead(open)));
            if (!store.isUsed()) {
                throw nothingToBackUp();
            }
            backup.create();
            // What the snapshot names is written before it and deleted after it, so one of the two passes finds it.
            copyFiles();
            Manifest manifest = store.writeTo(backup, config.properties().name());
            copyFiles();
            backup.seal(manifest);
            return manifest;
        });
    }

    private Database storeToRead(Resources open) {
        if (!Files.isDirectory(dataDir) || (!config.namesStore() && !EmbeddedStore.existsIn(embeddedStore))) {
            throw nothingToBackUp();
        }
        if (config.namesStore()) {
            return NamedStore.of(config);
        }
        return EmbeddedStore.runningIn(embeddedStore).orElseGet(() -> {
            open.add(DataDirLock.take(dataDir));
            return open.add(EmbeddedStore.start(embeddedStore)).database();
        });
    }

    private LazaretException nothingToBackUp() {
        return LazaretException.invalid(
                "NOTHING_TO_BACK_UP",
                "Lazaret has never run with this store and the data folder %s. Nothing was written. Name the file that it runs with."
                        .formatted(dataDir));
    }

    private void copyFiles() throws IOException {
        for (String folder : folders) {
            FileTrees.copy(dataDir.resolve(folder), backup.root().resolve(folder), FileTrees::haveEqualSizeAndTime);
        }
    }

    /** Checks the backup and changes nothing. */
    public Manifest verify() {
        Manifest manifest = attempt("Nothing was changed.", open -> backup.verify());
        if (!manifest.name().equals(config.properties().name())) {
            throw LazaretException.invalid(
                    "OTHER_INSTALLATION",
                    "The backup is of the installation '%s', and lazaret.name is '%s'. Nothing was changed. Topics and slots go by that name, so use the same."
                            .formatted(manifest.name(), config.properties().name()));
        }
        return manifest;
    }

    /** Into a store that was never used. Its rows come last and all at once, so a restore that fails can be run again. */
    public Manifest restore() {
        Manifest manifest = verify();
        return attempt("The store has none of the backup's rows yet. Mend that, and restore again.", open -> {
            if (!config.namesStore()) {
                PostgresPrograms.requireReachable(dataDir);
            }
            open.add(DataDirLock.take(dataDir));
            Database address = config.namesStore()
                    ? NamedStore.of(config)
                    : open.add(EmbeddedStore.start(embeddedStore)).database();
            StoreCopy store = open.add(new StoreCopy(address));
            if (store.isUsed()) {
                throw LazaretException.conflict(
                        "STORE_IN_USE",
                        "The store has data, which a restore never overwrites. Nothing was changed. %s"
                                .formatted(
                                        config.namesStore()
                                                ? "Name an empty database in spring.datasource.url."
                                                : "Move %s away first.".formatted(embeddedStore)));
            }
            if (folders.contains(KEYS)) {
                requireNoOtherKeys();
            }
            store.shapeFor(manifest);
            restoreFiles();
            store.readFrom(backup, manifest);
            return manifest;
        });
    }

    private void requireNoOtherKeys() throws IOException {
        FileTrees.forEach(backup.root().resolve(KEYS), key -> {
            Path present = dataDir.resolve(backup.root().relativize(key));
            if (Files.exists(present) && !FileTrees.haveEqualBytes(key, present)) {
                throw LazaretException.conflict("OTHER_KEYS", """
                        %s is not the backup's, and a restore never overwrites a key. Nothing was restored.
                        If the keys were rotated since, keep them with --without-keys. Otherwise move their folder away.""".formatted(present));
            }
        });
    }

    private void restoreFiles() throws IOException {
        for (String folder : folders) {
            if (Files.exists(backup.root().resolve(folder))) {
                FileTrees.copy(backup.root().resolve(folder), dataDir.resolve(folder), FileTrees::haveEqualBytes);
                FileTrees.flush(dataDir.resolve(folder));
            }
        }
    }

    private static Manifest attempt(String consequence, Work work) {
        try (var open = new Resources()) {
            return work.run(open);
        } catch (IOException | SQLException e) {
            // A disk's words, such as that it is full, quote no data.
            String cause = e instanceof IOException ? e.toString() : Failures.describe(e);
            throw new LazaretException(
                    LazaretException.Kind.UNAVAILABLE, "BACKUP_FAILED", cause + "\n" + consequence, e);
        }
    }
}
