package io.lazaret.control.quality;

import io.lazaret.store.count.Volume;
import io.lazaret.store.monitor.DeskFigures.Fate;
import java.time.LocalDate;
import java.util.List;

/**
 * How good the records of one source or stream were on some days, both ends included.
 *
 * @param tables one for each shape and contract version
 * @param reasons largest first
 * @param droppedByDecision held on these days, and given up since by an approved decision
 * @param quarantine where the records that were held on these days stand now
 */
public record QualityReport(
        String source,
        LocalDate from,
        LocalDate to,
        Volume total,
        long droppedByDecision,
        List<Day> days,
        List<Table> tables,
        List<Reason> reasons,
        List<Fate> quarantine) {
    public record Day(LocalDate day, Volume volume) {}

    /** The rule version is zero without a contract. */
    public record Table(String table, int schemaVersion, int ruleVersion, Volume volume) {}

    /**
     * A record with two reasons counts under both.
     *
     * @param share of the records that were judged under this shape and contract version, from 0 to 1
     */
    public record Reason(
            String code,
            String table,
            int schemaVersion,
            int ruleVersion,
            long held,
            long dropped,
            long warned,
            double share) {}
}
