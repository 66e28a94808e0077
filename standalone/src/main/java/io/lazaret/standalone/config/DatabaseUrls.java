package io.lazaret.standalone.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.lazaret.core.error.LazaretException;
import io.lazaret.platform.pg.Database;
import org.postgresql.Driver;
import org.springframework.util.MultiValueMap;
import org.springframework.web.util.UriComponents;
import org.springframework.web.util.UriComponentsBuilder;
import org.springframework.web.util.UriUtils;

/** Reads a database's address as people have it: from {@code psql}, a cloud console or a JDBC setting. */
public final class DatabaseUrls {
    private DatabaseUrls() {}

    /** The login is taken out of the URL, so that no password is ever written with it. */
    public static Database parse(String text) {
        if (!text.matches("(jdbc:)?postgres(ql)?://[^/]+/[^?]+.*")) {
            throw malformed();
        }
        try {
            UriComponents uri = UriComponentsBuilder.fromUriString(text.replaceFirst("^jdbc:", ""))
                    .build();
            String[] login = uri.getUserInfo() == null
                    ? new String[0]
                    : uri.getUserInfo().split(":", 2);
            MultiValueMap<String, String> query = uri.getQueryParams();
            String user = login.length > 0 ? login[0] : query.getFirst("user");
            String password = login.length > 1 ? login[1] : query.getFirst("password");
            String url = "jdbc:"
                    + UriComponentsBuilder.newInstance()
                            .uriComponents(uri)
                            .scheme("postgresql")
                            .userInfo(null)
                            .replaceQueryParam("user")
                            .replaceQueryParam("password")
                            .build()
                            .toUriString();
            Database.requireUrl("source", url);
            return new Database(
                    url,
                    user == null ? "postgres" : UriUtils.decode(user, UTF_8),
                    password == null ? System.getenv("PGPASSWORD") : UriUtils.decode(password, UTF_8));
        } catch (IllegalArgumentException e) {
            throw malformed();
        }
    }

    static String databaseOf(Database database) {
        return requireNonNull(Driver.parseURL(database.url(), null)).getProperty("PGDBNAME");
    }

    private static LazaretException malformed() {
        return LazaretException.invalid(
                "BAD_URL", "That is no PostgreSQL address. Write it as postgresql://user@host:5432/database.");
    }
}
