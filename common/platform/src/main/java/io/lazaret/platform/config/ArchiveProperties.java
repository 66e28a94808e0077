package io.lazaret.platform.config;

import java.net.URI;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The raw archive.
 *
 * @param retention counted from the writing of a segment
 * @param segmentAge how long a record waits, at most, for its segment to be written
 * @param s3 where segments go in place of {@code <data-dir>/archive}
 */
public record ArchiveProperties(
        @DefaultValue("true") boolean enabled,
        @DefaultValue("90d") Duration retention,
        @DefaultValue("1m") Duration segmentAge,
        @Nullable S3 s3) {

    public ArchiveProperties {
        if (retention.compareTo(Duration.ofHours(1)) < 0) {
            throw new IllegalArgumentException(
                    "lazaret.archive.retention must be at least 1h. Write it with a unit, as in 90d.");
        }
        if (segmentAge.compareTo(Duration.ofSeconds(1)) < 0 || segmentAge.compareTo(Duration.ofHours(1)) > 0) {
            throw new IllegalArgumentException("lazaret.archive.segment-age must be from 1s to 1h.");
        }
    }

    /**
     * A bucket.
     *
     * @param prefix put before every segment's name, as it is
     * @param endpoint for a server other than Amazon's
     * @param accessKey without it, the AWS SDK finds credentials in its usual places
     */
    public record S3(
            String bucket,
            String region,
            @DefaultValue("") String prefix,
            @Nullable URI endpoint,
            @Nullable String accessKey,
            @Nullable String secretKey) {

        public S3 {
            if (bucket == null || bucket.isBlank() || region == null || region.isBlank()) {
                throw new IllegalArgumentException("lazaret.archive.s3 needs a bucket and a region.");
            }
            if ((accessKey == null) != (secretKey == null)) {
                throw new IllegalArgumentException(
                        "lazaret.archive.s3 needs both access-key and secret-key, or neither.");
            }
            if (endpoint != null
                    && (endpoint.getHost() == null
                            || !String.valueOf(endpoint.getScheme()).matches("https?"))) {
                throw new IllegalArgumentException(
                        "lazaret.archive.s3.endpoint must look like https://s3.example.com.");
            }
        }

        @Override
        public String toString() {
            return "s3://" + bucket + "/" + prefix;
        }
    }
}
