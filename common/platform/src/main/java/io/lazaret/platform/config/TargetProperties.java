package io.lazaret.platform.config;

import io.lazaret.core.error.LazaretException;
import io.lazaret.platform.pg.Database;
import org.jspecify.annotations.Nullable;

/** What receives the good records: a PostgreSQL database, or else Iceberg tables. */
public record TargetProperties(
        @Nullable String url,
        @Nullable String username,
        @Nullable String password,
        @Nullable IcebergProperties iceberg) {

    public TargetProperties {
        if (iceberg == null) {
            Database.requireUrl("target", url);
        } else if (url != null || username != null || password != null) {
            throw new IllegalArgumentException(
                    "A target has either a url, username and password, or iceberg. Make two targets of it.");
        }
    }

    /** Refuses, for an Iceberg target, whatever needs SQL in the target. */
    public Database database() {
        if (url == null) {
            throw LazaretException.invalid(
                    "NEEDS_POSTGRESQL_TARGET",
                    "This needs a PostgreSQL target, and %s is none. Nothing was changed. Choose another target."
                            .formatted(iceberg));
        }
        return new Database(url, username, password);
    }

    /** The address, without credentials. */
    @Override
    public String toString() {
        return String.valueOf(iceberg != null ? iceberg : database());
    }
}
