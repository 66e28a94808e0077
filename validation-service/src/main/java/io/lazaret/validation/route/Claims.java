package io.lazaret.validation.route;

import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Pins each raw record to an edition of the contracts before it is judged, so that a crash cannot give it two verdicts. */
@Repository
class Claims {
    /** The edition for a partition's records below an offset, unless a lower claim has them. */
    record Claim(int partition, long belowOffset, int edition) {}

    private final JdbcClient jdbc;

    Claims(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** What earlier attempts have claimed and not committed, lowest first. */
    List<Claim> open(String source) {
        return jdbc.sql(
                        "select partition, below_offset, edition from validation_claim where source = ? order by below_offset")
                .param(source)
                .query((row, number) -> new Claim(row.getInt(1), row.getLong(2), row.getInt(3)))
                .list();
    }

    void add(String source, List<Claim> claims) {
        jdbc.sql("insert into validation_claim select ?, * from unnest(?::int[], ?::bigint[], ?::int[])")
                .params(
                        source,
                        claims.stream().mapToInt(Claim::partition).toArray(),
                        claims.stream().mapToLong(Claim::belowOffset).toArray(),
                        claims.stream().mapToInt(Claim::edition).toArray())
                .update();
    }

    void remove(String source, List<Claim> claims) {
        if (!claims.isEmpty()) {
            jdbc.sql(
                            "delete from validation_claim where source = ? and (partition, below_offset) in (select * from unnest(?::int[], ?::bigint[]))")
                    .params(
                            source,
                            claims.stream().mapToInt(Claim::partition).toArray(),
                            claims.stream().mapToLong(Claim::belowOffset).toArray())
                    .update();
        }
    }
}
