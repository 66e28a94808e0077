package io.lazaret.platform.pg;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;

/** The address of a source or a target, and the one way to connect to either. */
public record Database(
        String url, @Nullable String username, @Nullable String password) {
    /** Text output depends on these, so every session pins them: a value then reads the same everywhere. */
    public static final List<String> PINNED_SETTINGS = List.of(
            "set timezone = 'UTC'",
            "set datestyle = 'ISO, MDY'",
            "set intervalstyle = 'postgres'",
            "set bytea_output = 'hex'",
            "set extra_float_digits = 3",
            "set lc_monetary = 'C'",
            "set search_path = pg_catalog",
            "set xmloption = 'content'",
            "set array_nulls = on",
            "set standard_conforming_strings = on");

    public static void requireUrl(String role, @Nullable String url) {
        if (url == null || Driver.parseURL(url, null) == null) {
            throw new IllegalArgumentException(
                    "A %s needs a url such as jdbc:postgresql://localhost:5432/shop.".formatted(role));
        }
    }

    /** The same database with these driver settings in its url. The url's own come last, and win. */
    public Database with(Properties settings) {
        String[] parts = url.split("\\?", 2);
        var full = new StringJoiner("&", parts[0] + "?", "");
        settings.forEach((key, value) -> full.add(key + "=" + URLEncoder.encode(value.toString(), UTF_8)));
        if (parts.length > 1) {
            full.add(parts[1]);
        }
        return new Database(full.toString(), username, password);
    }

    public Connection connect() throws SQLException {
        return connect(new Properties());
    }

    public Connection connect(Properties extra) throws SQLException {
        var properties = new Properties();
        if (username != null) {
            properties.setProperty("user", username);
        }
        if (password != null) {
            properties.setProperty("password", password);
        }
        properties.setProperty("ApplicationName", "lazaret");
        properties.setProperty("connectTimeout", "10");
        properties.setProperty("tcpKeepAlive", "true");
        // The server's detail line quotes the row.
        properties.setProperty("logServerErrorDetail", "false");
        properties.putAll(extra);
        Connection connection = Objects.requireNonNull(new Driver().connect(url, properties));
        try (Statement statement = connection.createStatement()) {
            statement.execute(String.join("; ", PINNED_SETTINGS));
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    /** The address without its parameters, which may hold a password. */
    @Override
    public String toString() {
        return url.replaceFirst("\\?.*", "");
    }
}
