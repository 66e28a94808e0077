package io.lazaret.system.schema;

import io.lazaret.system.kit.SqlCase;
import java.util.List;

/**
 * One row of the compatibility table that needs a decision. Rows from 100 on are written after the change.
 *
 * @param decisions as options of {@code lazaret schema approve}, one for each change that it opens
 * @param outcome the target's tables afterwards, with their columns
 * @param reloads whether the untouched rows may be read again
 */
record Story(SqlCase sql, List<String> decisions, String outcome, boolean reloads) {
    private static final String TABLE = "create table t (id int primary key, a varchar(20), n bigint, z text);\n";
    private static final String ROWS = "insert into t select g, 'a' || g, g, g::text from generate_series(1, 9) g;\n";
    private static final String BEFORE = "update t set n = 20 where id = 2;\ndelete from t where id = 3;\n";
    private static final String AFTER =
            "insert into t (id, n) values (100, 100), (101, 101);\nupdate t set n = 40 where id = 4;\ndelete from t where id in (5, 101);\n";
    private static final String SAME = "t(id integer, a character varying(20), n bigint, z text)";

    static final List<Story> ALL = List.of(
            inPlace("kept_as_null", "alter table t drop a;\n" + AFTER, "--keep-as-null a", SAME),
            inPlace("dropped", "alter table t drop a;\n" + AFTER, "--drop a", "t(id integer, n bigint, z text)"),
            inPlace(
                    "dropped_in_silence",
                    "alter table t drop z;\n",
                    "--drop z",
                    "t(id integer, a character varying(20), n bigint)"),
            inPlace(
                    "renamed",
                    "alter table t rename a to b;\n" + AFTER + "update t set b = 'new' where id = 6;\n",
                    "--rename a=b",
                    SAME.replace(" a ", " b ")),
            inPlace(
                    "renamed_key",
                    "alter table t rename id to ref;\n" + AFTER.replace("id", "ref"),
                    "--rename id=ref",
                    SAME.replace("id", "ref")),
            reloaded(
                    "mistaken_rename",
                    "alter table t drop z, add y text;\n" + AFTER,
                    "--rename z=y",
                    SAME.replace(" z ", " y ")),
            reloaded(
                    "mistaken_drop",
                    "alter table t rename a to b;\n" + AFTER,
                    "--drop a",
                    "t(id integer, n bigint, z text, b character varying(20))"),
            reloaded(
                    "large_value",
                    "alter table t alter z set storage external;\nupdate t set z = repeat('z', 9000) where id = 7;\nupdate t set n = 70 where id = 7;\nalter table t rename a to b;\n"
                            + AFTER,
                    "--rename a=b",
                    SAME.replace(" a ", " b ")),
            reloaded(
                    "narrower",
                    "alter table t alter n type smallint, alter a type varchar(1) using right(a, 1);\n" + AFTER,
                    "--retype n --retype a",
                    "t(id integer, a character varying(1), n smallint, z text)"),
            reloaded(
                    "different",
                    "alter table t alter z type date using date '2026-01-01' + z::int;\n" + AFTER,
                    "--retype z",
                    SAME.replace("text", "date")),
            reloaded(
                    "rebuilt",
                    "alter table t drop a, alter z type int using z::int;\n" + AFTER,
                    "--table rebuild",
                    "t(id integer, n bigint, z integer)"),
            reloaded(
                    "new_key",
                    "alter table t drop constraint t_pkey, add primary key (n), alter id drop not null;\n" + AFTER,
                    "--table rebuild",
                    SAME),
            reloaded(
                    "retyped_key",
                    "alter table t alter id type text using 'k' || id;\ninsert into t values ('100');\n",
                    "--table rebuild",
                    SAME.replace("integer", "text")),
            new Story(
                    sql(
                            "twice",
                            "alter table t rename a to b;\ntruncate t;\n" + AFTER
                                    + "alter table t rename b to c;\ninsert into t values (102, 'c', 102);\n"),
                    List.of("--rename a=b", "--rename b=c"),
                    SAME.replace(" a ", " c "),
                    true),
            inPlace("table_kept", "drop table t;\n", "--table keep", SAME),
            inPlace(
                    "full_table_kept",
                    "alter table t replica identity full;\nupdate t set n = 60 where id = 6;\ndrop table t;\n",
                    "--table keep",
                    SAME),
            reloaded("table_dropped", "drop table t;\n", "--table drop", null),
            reloaded("table_renamed", moved(), "--table rename", "u" + SAME.substring(1)),
            reloaded("table_beside", moved(), "--table keep", SAME + " u" + SAME.substring(1)),
            reloaded("table_replaced", moved(), "--table drop", "u" + SAME.substring(1)));

    private static String moved() {
        return "alter table t rename to u;\n" + AFTER.replace(" t ", " u ");
    }

    private static Story inPlace(String name, String changes, String decision, String outcome) {
        return new Story(sql(name, changes), List.of(decision), outcome, false);
    }

    private static Story reloaded(String name, String changes, String decision, String outcome) {
        return new Story(sql(name, changes), List.of(decision), outcome, true);
    }

    private static SqlCase sql(String name, String changes) {
        return new SqlCase(name, TABLE, ROWS, BEFORE + changes);
    }

    String name() {
        return sql.schema();
    }
}
