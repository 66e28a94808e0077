package io.lazaret.capture.check;

import io.lazaret.capture.catalog.Publication;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.pg.Slot;
import io.lazaret.platform.pg.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** What a source's server must allow before anything is made there. It changes nothing. */
public final class ServerCheck {
    static final int OLDEST_VERSION = 14;

    /** A standby list that takes any name, or Lazaret's own. */
    private static final Pattern TAKES_LAZARET = Pattern.compile("(?i)\\*|(?<![\\w$])lazaret(?![\\w$])");

    private final LazaretProperties properties;
    private final String source;
    private final Connection connection;
    private final List<Finding> findings = new ArrayList<>();

    private ServerCheck(LazaretProperties properties, String source, Connection connection) {
        this.properties = properties;
        this.source = source;
        this.connection = connection;
    }

    static List<Finding> blockers(LazaretProperties properties, String source, Connection connection)
            throws SQLException {
        var check = new ServerCheck(properties, source, connection);
        check.server();
        check.slot();
        check.publication();
        return check.findings;
    }

    /** Connects to a source that capture can run on. */
    public static Connection connectReady(LazaretProperties properties, String source) throws SQLException {
        Connection connection = properties.source(source).database().connect();
        try {
            Preflight.refuse(blockers(properties, source, connection));
            return connection;
        } catch (SQLException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    /** The setting can change under a running stream, which must then let go. */
    public static void requireAsynchronous(String source, Connection connection) throws SQLException {
        Preflight.refuse(synchronousStandby(source, connection).stream().toList());
    }

    private static Optional<Finding> synchronousStandby(String source, Connection connection) throws SQLException {
        return Sql.query(connection, "select current_setting('synchronous_standby_names')", row -> row.getString(1))
                .stream()
                .filter(names -> TAKES_LAZARET.matcher(names).find())
                .map(
                        names -> Finding.blocker(
                                "source " + source,
                                "synchronous_standby_names is '%s', so the application's commits would wait for Lazaret."
                                        .formatted(names),
                                "Name the standbys: alter system set synchronous_standby_names = 'standby1'; select pg_reload_conf();"))
                .findFirst();
    }

    private void server() throws SQLException {
        int version = connection.getMetaData().getDatabaseMajorVersion();
        if (version < OLDEST_VERSION) {
            block("it runs PostgreSQL %d.".formatted(version), "Upgrade it to %d or later.".formatted(OLDEST_VERSION));
        }
        if (holds("current_setting('wal_level') <> 'logical'")) {
            block(
                    "wal_level is not logical.",
                    "alter system set wal_level = logical; then restart the server. On RDS, set rds.logical_replication = 1.");
        }
        if (holds("pg_is_in_recovery()")) {
            block(
                    "it is a standby.",
                    "Point the url at the primary, or list all hosts and add ?targetServerType=primary.");
        }
        if (holds("""
                not exists (select from pg_roles where rolname = current_user and (rolsuper or rolreplication)
                               or rolname = 'rds_replication' and pg_has_role(oid, 'member'))""")) {
            block(
                    "the user may not use replication.",
                    "alter role %s replication; On RDS: grant rds_replication to %s;".formatted(user(), user()));
        }
        synchronousStandby(source, connection).ifPresent(findings::add);
    }

    private void slot() throws SQLException {
        String name = properties.slotOf(source);
        Optional<Slot.State> slot = new Slot(connection, name).state();
        if (slot.isPresent() && !slot.get().ours()) {
            block(
                    "the slot %s belongs to another database or plugin.".formatted(name),
                    "Give the source another name or another slot:.");
        }
        if (slot.isEmpty()
                && holds(
                        "(select count(*) from pg_replication_slots) >= current_setting('max_replication_slots')::int")) {
            block(
                    "the server has no free replication slot.",
                    "Drop one that is not used, or raise max_replication_slots and restart the server.");
        }
    }

    private void publication() throws SQLException {
        String name = properties.publicationOf(source);
        Optional<Publication> publication = Publication.read(connection, name);
        if (publication.isPresent() && !publication.get().isComplete()) {
            block(
                    "the publication %s leaves out some changes.".formatted(name),
                    "alter publication %s set %s;".formatted(Sql.name(name), Publication.OPTIONS));
        } else if (publication.isEmpty() && properties.source(source).publication() != null) {
            block(
                    "the publication %s does not exist.".formatted(name),
                    "create publication %s for table ... with %s;".formatted(Sql.name(name), Publication.OPTIONS));
        } else if (publication.isEmpty() && holds("not has_database_privilege(current_database(), 'create')")) {
            block(
                    "the user may not create a publication.",
                    "grant create on database %s to %s; or have the DBA make one, and name it under publication:."
                            .formatted(Sql.name(connection.getCatalog()), user()));
        }
    }

    private boolean holds(String condition) throws SQLException {
        return Sql.query(connection, "select " + condition, row -> row.getBoolean(1))
                .get(0);
    }

    private String user() throws SQLException {
        return Sql.name(connection.getMetaData().getUserName());
    }

    private void block(String cause, String remedy) {
        findings.add(Finding.blocker("source " + source, cause, remedy));
    }
}
