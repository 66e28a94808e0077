package io.lazaret.sink.apply;

import io.lazaret.core.schema.TableSchema;
import org.jspecify.annotations.Nullable;

/** The table beside a {@link TargetTable} that can take its place. */
public interface TargetShadow {
    /** The contract version that judges its rows. Absent where it takes what the live table is offered. */
    @Nullable
    Integer ruleVersion();

    /** As {@link TargetTransaction#table}. */
    TargetTable open(TableSchema shape, boolean alone);
}
