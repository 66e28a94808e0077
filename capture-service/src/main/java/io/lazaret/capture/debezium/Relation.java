package io.lazaret.capture.debezium;

import io.lazaret.core.schema.TableName;
import java.util.List;

/** A table as it was at this point of the log, which today's catalog may be ahead of. */
public record Relation(long oid, TableName name, boolean fullIdentity, List<Field> fields) {

    /** One column, in the order of the tuples. */
    public record Field(String name, long typeOid, int typeModifier, boolean inIdentity) {}
}
