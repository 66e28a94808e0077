package io.lazaret.capture.check;

import io.lazaret.capture.catalog.CapturedTable;
import io.lazaret.capture.catalog.CatalogTable;
import io.lazaret.capture.catalog.Choice;
import io.lazaret.capture.catalog.Publication;
import io.lazaret.capture.catalog.Refusal;
import io.lazaret.capture.catalog.Survey;
import io.lazaret.capture.catalog.TableChooser;
import io.lazaret.capture.catalog.Types;
import io.lazaret.core.schema.Glob;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.text.Sizes;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.config.SourceProperties;
import io.lazaret.platform.config.TableOptions;
import io.lazaret.platform.pg.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What a run would make of a source's tables, and what on its server may surprise later. */
record SourceNotes(LazaretProperties properties, String source, Connection connection) {

    /** Adds this source's names to {@code targetNames}, which tells whose each name in the targets is. */
    List<Finding> findings(Map<TableName, String> targetNames) throws SQLException {
        var findings = new ArrayList<Finding>();
        SourceProperties settings = properties.source(source);
        List<Choice> choices = new Survey(properties, source, new TableChooser(settings, new Types()))
                .take(
                        connection,
                        Publication.read(connection, properties.publicationOf(source))
                                .orElse(null),
                        (table, name) -> Optional.ofNullable(targetNames.putIfAbsent(name, source + "." + table)));
        for (Choice choice : choices) {
            String subject = "table " + source + "." + choice.name();
            if (choice instanceof Refusal refusal) {
                findings.add(Finding.blocker(subject, refusal.cause() + ".", refusal.remedy()));
            } else if (choice instanceof CapturedTable table && settings.atomic() && mayBeReadAgain(table)) {
                findings.add(Finding.note(
                        subject,
                        "an update that leaves one of its large values alone is read again, and may show a later transaction's state early.",
                        "alter table %s replica identity full;".formatted(Sql.name(table.name()))));
            }
            if (choice instanceof CapturedTable table && !table.leftOut().isEmpty()) {
                findings.add(Finding.note(
                        subject,
                        "its generated columns are left out: %s.".formatted(String.join(", ", table.leftOut())),
                        "Compute them in a view in the target."));
            }
        }
        Stream.concat(settings.tables().stream(), settings.options().stream().map(TableOptions::table))
                .filter(glob -> choices.stream()
                        .noneMatch(
                                choice -> new Glob(glob).matches(choice.name().id())))
                .forEach(glob -> findings.add(note(
                        "'%s' matches no table that is captured.".formatted(glob),
                        "Write it as schema.table; case counts.")));
        findings.addAll(server());
        return findings;
    }

    private boolean mayBeReadAgain(CapturedTable table) throws SQLException {
        Object leaves = table.catalog().leaves().stream()
                .filter(leaf -> !leaf.hasFullIdentity())
                .map(CatalogTable.Part::oid)
                .toArray(Long[]::new);
        return !Sql.query(
                        connection,
                        "select from pg_class where oid = any (?::oid[]) and pg_relation_size(nullif(reltoastrelid, 0)) > 0",
                        row -> true,
                        leaves)
                .isEmpty();
    }

    private List<Finding> server() throws SQLException {
        var findings = new ArrayList<Finding>();
        Object ours =
                properties.sources().keySet().stream().map(properties::slotOf).toArray(String[]::new);
        findings.addAll(Sql.query(
                connection,
                """
                select slot_name, coalesce(pg_current_wal_lsn() - restart_lsn, 0) from pg_replication_slots
                where not active and slot_name <> all (?) and not pg_is_in_recovery()""",
                row -> note(
                        "nobody reads the slot %s, which keeps %s of WAL."
                                .formatted(row.getString(1), Sizes.text(row.getLong(2))),
                        "If it is not needed: select pg_drop_replication_slot('%s');".formatted(row.getString(1))),
                ours));
        findings.addAll(Sql.query(
                connection,
                "select where current_setting('max_slot_wal_keep_size') = '-1'",
                row -> note(
                        "while Lazaret is stopped, nothing limits the WAL that its slot keeps.",
                        "alter system set max_slot_wal_keep_size = '64GB'; select pg_reload_conf();")));
        findings.addAll(Sql.query(
                connection,
                """
                select where current_setting('synchronized_standby_slots', true) = ''
                  and exists (select from pg_replication_slots where slot_type = 'physical')""",
                row -> note(
                        "capture can get ahead of the standbys, and a failover would then need a full sync.",
                        "alter system set synchronized_standby_slots = '<their slots>'; select pg_reload_conf();")));
        findings.addAll(Sql.query(
                connection,
                "select where current_setting('server_encoding') = 'SQL_ASCII'",
                row -> note(
                        "its encoding is SQL_ASCII, and a value that is not UTF-8 would stop its stream.",
                        "Move the data to a UTF8 database.")));
        return findings;
    }

    private Finding note(String cause, String remedy) {
        return Finding.note("source " + source, cause, remedy);
    }
}
