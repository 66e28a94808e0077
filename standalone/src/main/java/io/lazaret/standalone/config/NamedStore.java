package io.lazaret.standalone.config;

import io.lazaret.platform.pg.Database;
import java.util.Properties;

/** The store that a configuration names, for connections from outside the pool. */
public final class NamedStore {
    private NamedStore() {}

    /** With the pool's driver settings, since they may be what asks for TLS. */
    public static Database of(ConfigFile config) {
        String url = config.require(ConfigFile.STORE, String.class);
        try {
            Database.requireUrl("store", url);
        } catch (IllegalArgumentException e) {
            throw ConfigFile.mistake(ConfigFile.STORE, String.valueOf(e.getMessage()));
        }
        return new Database(
                        url,
                        config.find("spring.datasource.username", String.class).orElse(null),
                        config.find("spring.datasource.password", String.class).orElse(null))
                .with(config.require("spring.datasource.hikari.data-source-properties", Properties.class));
    }
}
