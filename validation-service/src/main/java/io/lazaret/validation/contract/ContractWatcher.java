package io.lazaret.validation.contract;

import io.lazaret.core.contract.Field;
import io.lazaret.core.error.LazaretException;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.work.BackgroundWork;
import io.lazaret.platform.work.Worker;
import io.lazaret.store.alert.Alerts;
import io.lazaret.store.contract.ContractFile;
import io.lazaret.store.contract.ContractFolder;
import io.lazaret.store.contract.ContractHistory;
import io.lazaret.store.contract.Contracts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.stereotype.Component;

/**
 * Turns changes in the folder of contracts into versions. A broken file stops start-up; later it leaves the last good
 * version in force and raises an alert.
 */
@Component
class ContractWatcher extends BackgroundWork implements SmartInitializingSingleton {
    static final String ALERT_SOURCE = "contracts";

    private static final Duration INTERVAL = Duration.ofSeconds(1);
    private static final int ROUNDS_BETWEEN_USE_CHECKS = 5;
    private static final String BROKEN_ALERT = "BROKEN_CONTRACT";

    /** Enough to notice a change without reading the file. The key changes when a link is pointed elsewhere. */
    private record Stamp(
            Path path,
            FileTime modified,
            long size,
            @Nullable Object key) {}

    private final LazaretProperties properties;
    private final Contracts contracts;
    private final ContractHistory history;
    private final Alerts alerts;
    private final UnusedContracts unused;
    private volatile @Nullable List<Stamp> published;

    ContractWatcher(
            LazaretProperties properties,
            Contracts contracts,
            ContractHistory history,
            Alerts alerts,
            UnusedContracts unused) {
        this.unused = unused;
        this.properties = properties;
        this.contracts = contracts;
        this.history = history;
        this.alerts = alerts;
    }

    /** Before any reader starts, so that no record is judged by the contracts of the last run. */
    @Override
    public void afterSingletonsInstantiated() {
        List<Stamp> files = stamps();
        ContractFolder.read(properties.contracts()).forEach(this::requireUsable);
        publish(files);
    }

    @Override
    protected List<Worker> startWorkers() {
        return List.of(Worker.start("contracts", this::watch, cause -> {
            // The next round that works must publish, since that is what clears the alert.
            published = null;
            alerts.raise(ALERT_SOURCE, BROKEN_ALERT, cause);
        }));
    }

    /** A change counts once it has stood still for a round, so a file is not taken while it is half written. */
    private void watch(Worker self) {
        List<Stamp> previous = null;
        for (long round = 1; self.sleep(INTERVAL); round++) {
            List<Stamp> now = stamps();
            if (now.equals(previous) && !now.equals(published)) {
                publish(now);
            }
            previous = now;
            if (round % ROUNDS_BETWEEN_USE_CHECKS == 0) {
                unused.check();
            }
        }
    }

    private void publish(List<Stamp> files) {
        Map<String, ContractFile> good = new LinkedHashMap<>();
        List<String> faults = new ArrayList<>();
        for (Stamp stamp : files) {
            try {
                ContractFile file = requireUsable(ContractFolder.readFile(stamp.path()));
                history.requireSameIds(file.contract());
                ContractFolder.add(file, good);
            } catch (LazaretException e) {
                faults.add(e.getMessage());
            }
        }
        if (!Files.isDirectory(properties.contracts())
                && !contracts.latest().chains().isEmpty()) {
            faults.add("The folder %s is gone. To remove every contract, leave it there and empty."
                    .formatted(properties.contracts()));
        }
        history.publish(good.values(), faults.isEmpty());
        if (faults.isEmpty()) {
            alerts.clear(ALERT_SOURCE, BROKEN_ALERT);
        } else {
            alerts.raise(
                    ALERT_SOURCE, BROKEN_ALERT, String.join(" ", faults) + " The last good version stays in force.");
        }
        published = files;
    }

    private ContractFile requireUsable(ContractFile file) {
        if (properties.sources().containsKey(file.contract().name())) {
            throw LazaretException.invalid(
                    "BAD_CONTRACT",
                    "%s: '%s' names both a stream and a source. Rename one of them."
                            .formatted(file.file(), file.contract().name()));
        }
        if (!properties.archive().enabled()
                && !file.contract().fields().stream().allMatch(Field::stored)) {
            throw LazaretException.invalid(
                    "BAD_CONTRACT",
                    "%s: a field with 'store: false' is replayed from the archive, which is switched off. Set lazaret.archive.enabled."
                            .formatted(file.file()));
        }
        return file;
    }

    private List<Stamp> stamps() {
        return ContractFolder.list(properties.contracts()).stream()
                .map(ContractWatcher::stamp)
                .toList();
    }

    private static Stamp stamp(Path path) {
        try {
            BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
            return new Stamp(path, file.lastModifiedTime(), file.size(), file.fileKey());
        } catch (IOException e) {
            // Reading it will fail too, and say why.
            return new Stamp(path, FileTime.fromMillis(0), -1, null);
        }
    }
}
