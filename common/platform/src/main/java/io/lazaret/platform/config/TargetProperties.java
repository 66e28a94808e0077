package io.lazaret.platform.config;

import io.lazaret.platform.pg.Database;
import org.jspecify.annotations.Nullable;

/** A PostgreSQL database that receives the good records. */
public record TargetProperties(
        String url, @Nullable String username, @Nullable String password) {
    public TargetProperties {
        Database.requireUrl("target", url);
    }

    public Database database() {
        return new Database(url, username, password);
    }

    @Override
    public String toString() {
        return database().toString();
    }
}
