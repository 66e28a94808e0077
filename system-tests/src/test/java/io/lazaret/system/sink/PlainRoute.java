package io.lazaret.system.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lazaret.core.erasure.Erased;
import io.lazaret.core.event.Event;
import io.lazaret.core.event.Row;
import io.lazaret.core.rules.RuleChain;
import io.lazaret.core.schema.Migration;
import io.lazaret.core.schema.TableName;
import io.lazaret.sink.apply.Route;
import java.util.List;

/** Carries every table, with no rules, migrations or erasures. A key's hash is its text. */
interface PlainRoute extends Route {
    @Override
    default boolean carries(TableName table) {
        return true;
    }

    @Override
    default RuleChain rules(int version) {
        return RuleChain.NONE;
    }

    @Override
    default List<Migration> migrations(TableName table) {
        return List.of();
    }

    @Override
    default Erased erased() {
        return Erased.NOTHING;
    }

    @Override
    default byte[] keyHash(TableName table, Row key) {
        return key.text().getBytes(UTF_8);
    }

    @Override
    default byte[] keyHash(Event event) {
        throw new AssertionError("A table has no events");
    }
}
