package io.lazaret.sink.apply;

import io.lazaret.core.erasure.Erased;
import io.lazaret.core.event.Event;
import io.lazaret.core.event.Row;
import io.lazaret.core.rules.RuleChain;
import io.lazaret.core.schema.Migration;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.platform.config.DeleteMode;
import io.lazaret.store.delivery.TargetTally;
import java.util.List;

/** What applying one source to one target needs from the configuration and the store. */
public interface Route {
    String source();

    String target();

    boolean carries(TableName table);

    DeleteMode deletes(TableName table);

    TableSchema shape(TableName table, int version);

    RuleChain rules(int version);

    /** Those that the targets have been given, oldest first. */
    List<Migration> migrations(TableName table);

    byte[] keyHash(TableName table, Row key);

    byte[] keyHash(Event event);

    Erased erased();

    /** Returns once the store has them. After a crash they may be told again. */
    void quarantine(List<Refusal> refusals);

    /** For the metrics: what a target has just committed, and how many of those events were corrections. */
    default void committed(TargetTally tally, long corrections) {}
}
