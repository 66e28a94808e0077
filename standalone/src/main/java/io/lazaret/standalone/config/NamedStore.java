package io.lazaret.standalone.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lazaret.platform.pg.Database;
import java.net.URLEncoder;
import java.util.Properties;
import java.util.StringJoiner;

/** The store that a configuration names, for connections from outside the pool. */
public final class NamedStore {
    private NamedStore() {}

    /** The pool's driver settings go into the url, since they may be what asks for TLS. The url's own come last, and win. */
    public static Database of(ConfigFile config) {
        String url = config.require(ConfigFile.STORE, String.class);
        try {
            Database.requireUrl("store", url);
        } catch (IllegalArgumentException e) {
            throw ConfigFile.mistake(ConfigFile.STORE, String.valueOf(e.getMessage()));
        }
        String[] parts = url.split("\\?", 2);
        var full = new StringJoiner("&", parts[0] + "?", "");
        config.require("spring.datasource.hikari.data-source-properties", Properties.class)
                .forEach((key, value) -> full.add(key + "=" + URLEncoder.encode(value.toString(), UTF_8)));
        if (parts.length > 1) {
            full.add(parts[1]);
        }
        return new Database(
                full.toString(),
                config.find("spring.datasource.username", String.class).orElse(null),
                config.find("spring.datasource.password", String.class).orElse(null));
    }
}
