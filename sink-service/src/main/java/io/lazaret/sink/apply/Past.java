package io.lazaret.sink.apply;

import io.lazaret.core.schema.TableName;
import io.lazaret.platform.config.DeleteMode;
import java.util.Optional;

/** The side table in which a target keeps the rows that have left a table. Rows are only ever added to it. */
public enum Past {
    DELETED("deleted", "_lz_deleted_at"),
    HISTORY("history", "_lz_valid_to");

    /** Under {@link #HISTORY}, a column of the table and so of its side table. */
    public static final String VALID_FROM = "_lz_valid_from";

    /** The side table's column for a row's {@link Ending}. */
    public static final String ENDED_BY = "_lz_ended_by";

    /** Why a row left its table. */
    public enum Ending {
        UPDATE,
        DELETE,
        TRUNCATE,
        /** A sync found that the source no longer has it. */
        SYNC,
        /** The table was emptied for another key, and a sync brings the row back. */
        NEW_KEY
    }

    private final String word;
    private final String endColumn;

    Past(String word, String endColumn) {
        this.word = word;
        this.endColumn = endColumn;
    }

    static Optional<Past> of(DeleteMode mode) {
        return switch (mode) {
            case HARD -> Optional.empty();
            case SOFT -> Optional.of(DELETED);
            case HISTORY -> Optional.of(HISTORY);
        };
    }

    public String word() {
        return word;
    }

    /** The side table's name, for a table of this name in the target. */
    public TableName beside(TableName table) {
        return new TableName(table.schema(), table.name() + "_" + word);
    }

    /** The side table's column for the time at which a row left. */
    public String endColumn() {
        return endColumn;
    }

    boolean keeps(Ending ending) {
        return this == HISTORY || (ending != Ending.UPDATE && ending != Ending.NEW_KEY);
    }
}
