package io.lazaret.capture.check;

import static java.util.stream.Collectors.joining;

import io.lazaret.core.error.LazaretException;
import io.lazaret.core.schema.TableName;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.pg.Database;
import io.lazaret.platform.pg.Sql;
import io.lazaret.platform.work.Failures;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Looks at the sources and targets of a configuration before a run. It changes nothing. */
public final class Preflight {

    private interface Inspection {
        List<Finding> of(Connection connection) throws SQLException;
    }

    private final LazaretProperties properties;
    private final Map<TableName, String> targetNames = new HashMap<>();

    public Preflight(LazaretProperties properties) {
        this.properties = properties;
    }

    /** Throws what waiting would not mend. A database that is merely down is tried again once the run has begun. */
    public void requireSources() {
        refuseBlockers(properties.sources().keySet().parallelStream()
                .flatMap(source -> inspect(
                        "source " + source,
                        properties.source(source).database(),
                        Finding.Severity.NOTE,
                        connection -> ServerCheck.blockers(properties, source, connection))
                        .stream())
                .toList());
    }

    public void requireTargets() {
        refuseBlockers(targets(Finding.Severity.NOTE));
    }

    private static void refuseBlockers(List<Finding> findings) {
        refuse(findings.stream().filter(Finding::blocks).toList());
    }

    /** Everything that would stop or surprise a run. */
    public List<Finding> findings() {
        var findings = new ArrayList<Finding>();
        properties
                .sources()
                .forEach((source, settings) -> findings.addAll(inspect(
                        "source " + source,
                        settings.database(),
                        Finding.Severity.BLOCKER,
                        connection -> source(source, connection))));
        findings.addAll(targets(Finding.Severity.BLOCKER));
        if (properties.targets().isEmpty()) {
            findings.add(Finding.note(
                    "targets", "there is none, so good records stay in Kafka.", "Add one under lazaret.targets."));
        }
        return findings;
    }

    static void refuse(List<Finding> blockers) {
        if (!blockers.isEmpty()) {
            throw LazaretException.invalid(
                    "NOT_READY", blockers.stream().map(Finding::text).collect(joining("\n")));
        }
    }

    private List<Finding> source(String source, Connection connection) throws SQLException {
        var findings = new ArrayList<>(ServerCheck.blockers(properties, source, connection));
        if (connection.getMetaData().getDatabaseMajorVersion() >= ServerCheck.OLDEST_VERSION) {
            findings.addAll(new SourceNotes(properties, source, connection).findings(targetNames));
        }
        return findings;
    }

    private List<Finding> targets(Finding.Severity whenDown) {
        return properties.targets().entrySet().stream()
                .flatMap(target -> properties.isIceberg(target.getKey())
                        ? LakeCheck.blockers(properties, target.getKey()).stream()
                        : inspect(
                                "target " + target.getKey(),
                                target.getValue().database(),
                                whenDown,
                                connection -> target(target.getKey(), connection))
                                .stream())
                .toList();
    }

    private static List<Finding> target(String name, Connection connection) throws SQLException {
        return Sql.query(
                connection,
                "select format('grant create on database %I to %I;', current_database(), current_user) where not has_database_privilege(current_database(), 'create')",
                row -> Finding.blocker("target " + name, "the user may not create schemas.", row.getString(1)));
    }

    private static List<Finding> inspect(
            String subject, Database database, Finding.Severity whenDown, Inspection inspection) {
        try (Connection connection = database.connect()) {
            return inspection.of(connection);
        } catch (SQLException e) {
            String cause = database + ": " + Failures.describe(e);
            String state = String.valueOf(e.getSQLState());
            if (state.startsWith("28") || state.equals("08004")) {
                return List.of(Finding.blocker(
                        subject, cause, "Check its username and password, and the server's pg_hba.conf."));
            }
            if (state.equals("3D000") || state.equals("42501")) {
                return List.of(Finding.blocker(
                        subject, cause, "Check the database's name in its url, and that the user may connect to it."));
            }
            return List.of(new Finding(whenDown, subject, cause, "Check its url, and that the server is up."));
        }
    }
}
