package io.lazaret.control.proof;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.lazaret.control.browse.Page;
import io.lazaret.core.text.Spreadsheet;
import io.lazaret.store.reconcile.Canary;
import io.lazaret.store.reconcile.Finding;
import io.lazaret.store.reconcile.Leg;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.jspecify.annotations.Nullable;

/** A report as one CSV file, with every listed difference. Keys and days are masked as on screen. */
public final class ReportExport {
    public static final String CONTENT_TYPE = "text/csv;charset=UTF-8";

    private final ReconciliationReport report;
    private final Function<@Nullable String, Page<DifferenceView>> differences;

    ReportExport(ReconciliationReport report, Function<@Nullable String, Page<DifferenceView>> differences) {
        this.report = report;
        this.differences = differences;
    }

    /** The value of the header that makes a browser save it. */
    public String disposition() {
        return "attachment; filename=\"reconciliation-%d.csv\"".formatted(report.id());
    }

    public void writeTo(OutputStream out) throws IOException {
        var csv = new CSVPrinter(new OutputStreamWriter(out, UTF_8), CSVFormat.RFC4180);
        csv.printRecord(
                "section",
                "table",
                "target",
                "subject",
                "result",
                "detail",
                "source_rows",
                "target_rows",
                "source_checksum",
                "target_checksum");
        String about = "Reconciliation %d, asked for by %s at %s."
                .formatted(report.id(), report.requestedBy(), report.requestedAt());
        Object result = Objects.<Object>requireNonNullElse(report.verdict(), report.status());
        line(
                csv,
                null,
                "report",
                "",
                "",
                report.source(),
                result,
                report.cause() == null ? about : about + " " + report.cause());
        for (Leg leg : report.continuity()) {
            line(csv, null, "continuity", "", "", leg.stage(), "PASSED", leg.lsn());
        }
        for (Canary canary : report.canaries()) {
            line(csv, null, "canary", "", canary.target(), canary.sentAt(), "ARRIVED", canary.timings());
        }
        for (ReconciliationReport.Table table : report.tables()) {
            write(csv, table);
        }
        String cursor = null;
        do {
            Page<DifferenceView> page = differences.apply(cursor);
            for (DifferenceView row : page.items()) {
                String detail = (row.kind() + " " + String.join(", ", row.columns())).strip()
                        + (row.recordId() == null ? "" : " (record %d)".formatted(row.recordId()));
                line(csv, null, "difference", row.table(), row.target(), row.key(), row.explanation(), detail);
            }
            cursor = page.next();
        } while (cursor != null);
        csv.flush();
    }

    private static void write(CSVPrinter csv, ReconciliationReport.Table table) throws IOException {
        Finding.Figures figures = table.figures();
        if (figures == null) {
            line(csv, null, "table", table.name(), table.target(), "", table.verdict(), String.valueOf(table.cause()));
            return;
        }
        String counts = figures.differences().entrySet().stream()
                .map(count -> count.getValue() + " " + count.getKey())
                .collect(joining(", ", figures.cutShort() ? "At least " : "", ""));
        line(csv, figures.sums(), "table", table.name(), table.target(), "", table.verdict(), counts);
        for (Finding.Day day : figures.differingDays()) {
            line(
                    csv,
                    day.sums(),
                    "day",
                    table.name(),
                    table.target(),
                    day.day(),
                    "DIFFERS",
                    String.valueOf(figures.dateColumn()));
        }
    }

    private static void line(CSVPrinter csv, Finding.@Nullable Sums sums, Object... cells) throws IOException {
        // The prefix keeps a checksum such as 12e4… from being read as a number.
        Stream<Object> figures = sums == null
                ? Stream.of("", "", "", "")
                : Stream.of(
                        sums.sourceRows(), sums.targetRows(), "x" + sums.sourceChecksum(), "x" + sums.targetChecksum());
        csv.printRecord(Stream.concat(Stream.of(cells), figures)
                .map(cell -> Spreadsheet.text(cell.toString()))
                .toList());
    }
}
