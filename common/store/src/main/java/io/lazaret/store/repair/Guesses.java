package io.lazaret.store.repair;

import io.lazaret.core.patch.Documents;
import io.lazaret.core.patch.Remedy;
import io.lazaret.platform.crypto.KeyedHash;
import io.lazaret.platform.crypto.Keyring;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Counts the different patches that have put a question to each record's masked values, whoever wrote them. */
@Repository
public class Guesses {
    private final JdbcClient jdbc;
    private final KeyedHash patches;

    Guesses(JdbcClient jdbc, Keyring keyring) {
        this.jdbc = jdbc;
        this.patches = keyring.hash("guess 1");
    }

    /** Gives a record that has more than {@code most} with this one. The caller then rolls back. */
    public Optional<Long> add(Remedy remedy, long[] recordIds, int most) {
        return jdbc.sql("""
                with counted as (
                    insert into record_guess as g select id, array[?::bigint] from unnest(?::bigint[]) id order by id
                    on conflict (record_id) do update set patches = g.patches || excluded.patches
                    where not g.patches @> excluded.patches
                    returning *)
                select record_id from counted where cardinality(patches) > ? order by 1 limit 1""")
                .params(ByteBuffer.wrap(patches.of(Documents.write(remedy))).getLong(), recordIds, most)
                .query(Long.class)
                .optional();
    }
}
