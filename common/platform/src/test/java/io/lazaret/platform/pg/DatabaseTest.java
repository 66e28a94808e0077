package io.lazaret.platform.pg;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.postgresql.Driver;

class DatabaseTest {
    @Test
    void driverSettingsReachTheDriverAndTheUrlsOwnWin() {
        var settings = new Properties();
        settings.putAll(Map.of("sslmode", "verify-full", "sslrootcert", "/a b&c.pem", "connectTimeout", "1"));

        Database database = new Database("jdbc:postgresql://db/store?connectTimeout=7", null, null).with(settings);

        assertThat(Driver.parseURL(database.url(), null))
                .containsEntry("sslmode", "verify-full")
                .containsEntry("sslrootcert", "/a b&c.pem")
                .containsEntry("connectTimeout", "7");
    }
}
