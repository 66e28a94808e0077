package io.lazaret.store.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lazaret.core.error.LazaretException;
import io.lazaret.core.schema.Mapping;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.platform.pg.Sql;
import io.lazaret.store.shadow.Shadow;
import io.lazaret.store.shadow.ShadowDifference;
import java.time.Clock;
import java.time.Duration;
import java.util.Locale;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The part of a shadow that lives in its target. Each act falls between two of the target's batches, and may be repeated. */
@Component
public class ShadowPairs {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final Duration SCAN_PATIENCE = Duration.ofMinutes(10);
    private static final int LONGEST_NAME = 63;

    /** Words and modifiers alone, so that it can stand in a statement. */
    private static final String TYPE = "[a-z][a-z0-9 ]{0,40}(\\(\\d{1,8}(, ?\\d{1,4})?\\))?[a-z ]{0,20}(\\[])?";

    /** SQLSTATE classes whose messages name objects, and never a value. */
    private static final Set<String> ABOUT_OBJECTS = Set.of("2B", "42", "55");

    private final TargetAccess targets;
    private final Clock clock;

    ShadowPairs(TargetAccess targets, Clock clock) {
        this.targets = targets;
        this.clock = clock;
    }

    public static TableName beside(TableName live) {
        return new TableName(live.schema(), live.name() + "_shadow");
    }

    /** The live table's own mapping, or else the given one with its types as the target spells them. */
    public Mapping settle(String target, String source, TableName table, @Nullable Mapping asked) {
        return ask(target, PATIENCE, jdbc -> {
            placeOf(jdbc, source, table);
            if (asked == null) {
                return mappingOf(jdbc, source, table);
            }
            var types = new TreeMap<String, String>();
            asked.retype().forEach((column, type) -> types.put(column, spell(jdbc, column, type)));
            return new Mapping(asked.rename(), asked.omit(), types);
        });
    }

    private static String spell(JdbcClient jdbc, String column, @Nullable String type) {
        try {
            if (type != null && type.toLowerCase(Locale.ROOT).matches(TYPE)) {
                jdbc.sql("create temporary table probe as select cast(null as %s)".formatted(type))
                        .update();
                String spelled = jdbc.sql(
                                "select format_type(atttypid, atttypmod) from pg_attribute where attrelid = 'pg_temp.probe'::regclass and attnum = 1")
                        .query(String.class)
                        .single();
                jdbc.sql("drop table pg_temp.probe").update();
                return spelled;
            }
        } catch (BadSqlGrammarException | DataIntegrityViolationException e) {
            // It gets the same answer as one that does not look like a type.
        }
        throw Mapping.refusal("The type for %s is none of PostgreSQL's own".formatted(column));
    }

    /** The sink makes the table with the next record. */
    public void begin(Shadow shadow) {
        ask(shadow.target(), PATIENCE, jdbc -> {
            dropBeside(jdbc, shadow);
            TableName name = beside(placeOf(jdbc, shadow.source(), shadow.name()));
            if (name.name().getBytes(UTF_8).length > LONGEST_NAME
                    || jdbc.sql("select to_regclass(?) is not null")
                            .param(Sql.name(name))
                            .query(Boolean.class)
                            .single()) {
                throw LazaretException.conflict(
                        "SHADOW_NAME",
                        "The name %s is taken or passes 63 bytes. No shadow was started. Rename that table, or give this one another target-name."
                                .formatted(name));
            }
            jdbc.sql("insert into lazaret.mappings values (?, ?, ?), (?, ?, ?) on conflict do nothing")
                    .params(
                            shadow.source(),
                            shadow.table(),
                            Mapping.NONE.json(),
                            shadow.source() + ":shadow",
                            shadow.table(),
                            shadow.mapping().json())
                    .update();
            return jdbc.sql("insert into lazaret.shadows values (?, ?, ?, ?::int)")
                    .params(shadow.source(), shadow.table(), shadow.id())
                    .param(shadow.otherVersion())
                    .update();
        });
    }

    /** Makes the two tables trade places, and says whether they may withhold different rows. */
    public boolean swap(Shadow shadow, boolean promoted, @Nullable Integer otherVersion) {
        return ask(shadow.target(), PATIENCE, jdbc -> {
            lock(jdbc, shadow);
            if (isPromoted(jdbc, shadow) == promoted) {
                return true;
            }
            jdbc.sql("update lazaret.shadows set promoted = ?, rule_version = ?::int where source = ? and table_id = ?")
                    .param(promoted)
                    .param(otherVersion)
                    .params(shadow.source(), shadow.table())
                    .update();
            return jdbc.sql("select lazaret.swap_shadow(?, ?)")
                    .params(shadow.source(), shadow.table())
                    .query(Boolean.class)
                    .single();
        });
    }

    /** Drops whichever table is not live. */
    public void end(Shadow shadow) {
        ask(shadow.target(), PATIENCE, jdbc -> dropBeside(jdbc, shadow));
    }

    /** It reads both tables in full, in one snapshot. */
    public ShadowDifference compare(Shadow shadow, TableSchema shape) {
        return ask(shadow.target(), SCAN_PATIENCE, jdbc -> {
            isPromoted(jdbc, shadow);
            return new PairComparison(
                            jdbc,
                            shape,
                            side(jdbc, shadow.source(), shape),
                            side(jdbc, shadow.source() + ":shadow", shape))
                    .run(clock.instant());
        });
    }

    private static PairComparison.Side side(JdbcClient jdbc, String source, TableSchema shape) {
        return PairComparison.Side.of(
                jdbc, placeOf(jdbc, source, shape.table()), mappingOf(jdbc, source, shape.table()));
    }

    private static Shadow dropBeside(JdbcClient jdbc, Shadow shadow) {
        lock(jdbc, shadow);
        jdbc.sql("select lazaret.drop_shadow(?, ?)")
                .params(shadow.source(), shadow.table())
                .query()
                .listOfRows();
        return shadow;
    }

    /** Waits out the batch in hand, but not a long query: every new reader would queue behind that wait. */
    private static void lock(JdbcClient jdbc, Shadow shadow) {
        jdbc.sql("select from lazaret.tables where source = ? and table_id = ? for update")
                .params(shadow.source(), shadow.table())
                .query()
                .listOfRows();
        jdbc.sql("set local lock_timeout = '3s'").update();
    }

    private static boolean isPromoted(JdbcClient jdbc, Shadow shadow) {
        return jdbc.sql("select promoted from lazaret.shadows where source = ? and table_id = ? and id = ?")
                .params(shadow.source(), shadow.table(), shadow.id())
                .query(Boolean.class)
                .optional()
                .orElseThrow(() -> LazaretException.conflict(
                        "SHADOW_LOST",
                        "%s does not know shadow %d, as after a restore. Nothing was changed. End it, and start another."
                                .formatted(shadow.target(), shadow.id())));
    }

    private static TableName placeOf(JdbcClient jdbc, String source, TableName table) {
        return TargetAccess.placeOf(jdbc, source, table)
                .orElseThrow(() -> LazaretException.conflict(
                        "NOT_LOADED",
                        "%s is not in the target yet. Nothing was changed. Wait for its sync.".formatted(table)))
                .name();
    }

    private static Mapping mappingOf(JdbcClient jdbc, String source, TableName table) {
        return jdbc.sql("select mapping from lazaret.mappings where source = ? and table_id = ?")
                .params(source, table.id())
                .query(String.class)
                .optional()
                .map(Mapping::parse)
                .orElse(Mapping.NONE);
    }

    private <T> T ask(String target, Duration patience, Function<JdbcClient, T> question) {
        return targets.ask(target, patience, jdbc -> {
            try {
                return question.apply(jdbc);
            } catch (DataAccessException e) {
                ServerErrorMessage error =
                        e.getCause() instanceof PSQLException cause ? cause.getServerErrorMessage() : null;
                if (error == null
                        || !ABOUT_OBJECTS.contains(
                                String.valueOf(error.getSQLState()).substring(0, 2))) {
                    throw e;
                }
                throw LazaretException.conflict(
                        "TARGET_IN_THE_WAY",
                        "%s refused: %s%s. Nothing was changed. Mend that, and try again."
                                .formatted(
                                        target,
                                        error.getMessage(),
                                        error.getDetail() == null ? "" : " (%s)".formatted(error.getDetail())));
            }
        });
    }
}
