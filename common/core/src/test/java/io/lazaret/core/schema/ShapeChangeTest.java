package io.lazaret.core.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lazaret.core.schema.Decision.Choice;
import io.lazaret.core.schema.Decision.ColumnChoice;
import io.lazaret.core.schema.Decision.Fate;
import io.lazaret.core.version.Version;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShapeChangeTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            integer                        | bigint                      | true
            bigint                         | integer                     | false
            integer                        | numeric                     | true
            integer                        | numeric(12,2)               | true
            integer                        | numeric(11,2)               | false
            numeric(5,0)                   | bigint                      | false
            numeric(6,2)                   | numeric(8,3)                | true
            numeric(6,2)                   | numeric(6,3)                | false
            numeric(6,2)                   | numeric(9,1)                | false
            numeric                        | numeric(30,10)              | false
            real                           | double precision            | true
            double precision               | real                        | false
            character varying(3)           | character varying(9)        | true
            character varying(9)           | text                        | true
            text                           | character varying           | true
            text                           | character varying(999)      | false
            character(3)                   | character(5)                | true
            character varying(3)           | character(5)                | false
            timestamp(0) without time zone | timestamp without time zone | true
            timestamp with time zone       | timestamp(6) with time zone | true
            timestamp with time zone       | timestamp(3) with time zone | false
            timestamp without time zone    | timestamp with time zone    | false
            integer[]                      | bigint[]                    | true
            integer                        | integer[]                   | false
            integer                        | text                        | false
            json                           | jsonb                       | false
            """)
    void onlyAWiderTypePassesByItself(String before, String after, boolean passes) {
        assertThat(change("id integer; v " + before, "id integer; v " + after)
                        .difference()
                        .needsDecision())
                .isEqualTo(!passes);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            id integer; z date                 | column a is gone                                    | MIGRATE; a: KEEP_AS_NULL             | false
            id integer; b text; z date         | column a is now called b                            | MIGRATE; a: RENAME to b              | false
            id integer; b date; z date         | column a is now called b, column b is now date      | MIGRATE; a: RENAME to b              | true
            id integer; a text; y date         | column z is gone, column y is new                   | MIGRATE; z: RENAME to y              | true
            id integer; z date; b text         | column a is gone, column b is new                   | MIGRATE; a: KEEP_AS_NULL             | true
            id integer; b text; z date; c text | column a is now called b, column c is new           | MIGRATE; a: RENAME to b              | false
            ref integer; a text; z date        | column id is now called ref                         | MIGRATE; id: RENAME to ref           | false
            id integer; a text; z text         | column z is now text                                | MIGRATE; z: RETYPE                   | true
            id text; a text; z date            | column id is now text                               | REBUILD                              | true
            a text; z date                     | column id is gone, the key is now (a)               | REBUILD                              | true
            """)
    void theSuggestionLosesLeastAndASyncSettlesEveryDoubt(
            String after, String summary, String suggestion, boolean syncs) {
        ShapeChange change = change("id integer; a text; z date", after);

        assertThat(change.summary()).isEqualTo(summary);
        assertThat(change.suggestion().describe()).isEqualTo(suggestion);
        assertThat(change.needsSync(change.suggestion())).isEqualTo(syncs);
        change.check(change.suggestion());
    }

    @Test
    void aDecisionSaysExactlyOnceWhatBecomesOfEachColumn() {
        ShapeChange change = change("id integer; a text; z date", "ref integer; b text; z text");
        var id = new ColumnChoice("id", Fate.RENAME, "ref");
        var a = new ColumnChoice("a", Fate.DROP, null);
        var z = new ColumnChoice("z", Fate.RETYPE, null);
        change.check(new Decision(Choice.MIGRATE, List.of(id, a, z)));

        refuses(change, "choices for this change", Choice.KEEP);
        refuses(change, "takes no choice", Choice.REBUILD, a);
        refuses(change, "what becomes of a, z", Choice.MIGRATE, id);
        refuses(change, "or has two", Choice.MIGRATE, id, a, a, z);
        refuses(change, "RETYPE alone", Choice.MIGRATE, id, a, new ColumnChoice("z", Fate.DROP, null));
        refuses(change, "must be a new column", Choice.MIGRATE, id, new ColumnChoice("a", Fate.RENAME, "ref"), z);
        refuses(change, "must be a new column", Choice.MIGRATE, id, new ColumnChoice("a", Fate.RENAME, null), z);
        refuses(change, "known by their key", Choice.MIGRATE, new ColumnChoice("id", Fate.DROP, null), a, z);
    }

    private static void refuses(ShapeChange change, String why, Choice choice, ColumnChoice... columns) {
        assertThatThrownBy(() -> change.check(new Decision(choice, List.of(columns))))
                .hasMessageContaining(why);
    }

    private static ShapeChange change(String before, String after) {
        return new ShapeChange(ShapeChange.Kind.SHAPE, Version.ORIGIN, shape(before), shape(after));
    }

    /** The first column is the key. */
    private static TableSchema shape(String text) {
        List<Column> columns = Stream.of(text.split("; ", 0))
                .map(column -> column.split(" ", 2))
                .map(parts -> new Column(parts[0], parts[1], parts[1], true))
                .toList();
        return new TableSchema(
                new TableName("public", "t"), 1, columns, List.of(columns.get(0).name()));
    }
}
