package io.lazaret.platform;

import io.lazaret.platform.archive.SegmentFiles;
import io.lazaret.platform.blob.Blobs;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.crypto.Keyring;
import java.time.Clock;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.context.annotation.Configuration;

/** The beans that every service shares. */
@Configuration(proxyBeanMethods = false)
@ComponentScan
@EnableConfigurationProperties(LazaretProperties.class)
public class PlatformConfiguration {
    @Bean
    Clock clock() {
        return Clock.systemUTC();
    }

    @Bean
    Keyring keyring(LazaretProperties properties) {
        return Keyring.of(properties);
    }

    @Bean
    SegmentFiles segmentFiles(LazaretProperties properties, Keyring keyring) {
        return new SegmentFiles(
                properties.dataDir().resolve("archive"), properties.archive().s3(), keyring);
    }

    @Bean
    Blobs blobs(LazaretProperties properties, Keyring keyring) {
        return new Blobs(properties.dataDir().resolve("blobs"), keyring);
    }
}
