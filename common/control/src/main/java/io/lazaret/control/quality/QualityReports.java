package io.lazaret.control.quality;

import static java.util.Objects.requireNonNull;

import io.lazaret.control.proof.Ledgers;
import io.lazaret.control.security.ForSource;
import io.lazaret.control.security.MayBrowse;
import io.lazaret.control.security.Right;
import io.lazaret.store.count.Volume;
import io.lazaret.store.count.Volumes;
import io.lazaret.store.count.Volumes.Slice;
import io.lazaret.store.monitor.DeskFigures;
import io.lazaret.store.monitor.DeskFigures.Fate;
import io.lazaret.store.quarantine.Status;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Transactional;

/** Quality by source and period. Its days are the ledger's, so the two agree. */
@Service
@MayBrowse
public class QualityReports {
    private record Version(String table, int schemaVersion, int ruleVersion) {
        static Version of(Slice slice) {
            return new Version(slice.table(), slice.schemaVersion(), slice.ruleVersion());
        }
    }

    private final Ledgers ledgers;
    private final Volumes volumes;
    private final DeskFigures desk;

    QualityReports(Ledgers ledgers, Volumes volumes, DeskFigures desk) {
        this.ledgers = ledgers;
        this.volumes = volumes;
        this.desk = desk;
    }

    /** Without days, the last seven. */
    @ForSource(Right.BROWSE)
    @Transactional(readOnly = true, isolation = Isolation.REPEATABLE_READ)
    public QualityReport of(String source, @Nullable String from, @Nullable String to) {
        Ledgers.Statement period = ledgers.read(source, from, to);
        List<Slice> slices = volumes.slices(source, period.from(), period.to());
        List<Slice> totals =
                slices.stream().filter(slice -> slice.reason().isEmpty()).toList();
        Map<Version, Volume> byVersion = totals.stream().collect(Collectors.toMap(Version::of, Slice::volume));
        List<Fate> fates = desk.fates(source, period.from(), period.to());
        return new QualityReport(
                source,
                period.from(),
                period.to(),
                totals.stream().map(Slice::volume).reduce(Volume.NONE, Volume::plus),
                fates.stream()
                        .filter(fate -> fate.status() == Status.DROPPED)
                        .mapToLong(Fate::records)
                        .sum(),
                volumes.days(source, period.from(), period.to()).entrySet().stream()
                        .map(day -> new QualityReport.Day(day.getKey(), day.getValue()))
                        .toList(),
                totals.stream()
                        .map(slice -> new QualityReport.Table(
                                slice.table(), slice.schemaVersion(), slice.ruleVersion(), slice.volume()))
                        .toList(),
                slices.stream()
                        .filter(slice ->
                                !slice.reason().isEmpty() && slice.volume().judged() > 0)
                        .sorted(Comparator.comparingLong(
                                slice -> -slice.volume().judged()))
                        .map(slice -> reason(slice, requireNonNull(byVersion.get(Version.of(slice)))))
                        .toList(),
                fates);
    }

    private static QualityReport.Reason reason(Slice slice, Volume whole) {
        Volume own = slice.volume();
        return new QualityReport.Reason(
                slice.reason(),
                slice.table(),
                slice.schemaVersion(),
                slice.ruleVersion(),
                own.held(),
                own.dropped(),
                own.passed(),
                (double) own.judged() / whole.judged());
    }
}
