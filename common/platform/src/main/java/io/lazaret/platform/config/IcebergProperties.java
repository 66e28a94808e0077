package io.lazaret.platform.config;

import io.lazaret.core.schema.Glob;
import io.lazaret.core.schema.TableName;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * An Iceberg target.
 *
 * @param warehouse a folder or {@code s3://bucket/prefix}; with a REST catalog, the name that it knows the warehouse by
 * @param rest the catalog, in place of the one in the store
 * @param commitInterval how long records gather for one snapshot
 * @param keepSnapshots how long a replaced snapshot stays readable
 * @param textColumns globs over {@code schema.table.column} in the target, whose values are kept as text
 */
public record IcebergProperties(
        String warehouse,
        @Nullable Rest rest,
        @Nullable S3 s3,
        @DefaultValue("10s") Duration commitInterval,
        @DefaultValue("30m") Duration keepSnapshots,
        @DefaultValue List<String> textColumns) {

    private static final String BUCKET = "s3://";

    public IcebergProperties {
        if (warehouse == null || warehouse.isBlank()) {
            throw new IllegalArgumentException("iceberg needs a warehouse, such as ./lake or s3://bucket/lake.");
        }
        if (warehouse.startsWith(BUCKET) && s3 == null) {
            throw new IllegalArgumentException("A warehouse in S3 needs iceberg.s3, with the bucket's region.");
        }
        if (rest == null
                && (s3 == null ? warehouse.matches("[a-zA-Z0-9]+:/.*") : !warehouse.matches(BUCKET + "[^/]+.*"))) {
            throw new IllegalArgumentException(
                    "iceberg.warehouse must be a folder's path, or s3://bucket/prefix together with iceberg.s3.");
        }
        if (commitInterval.compareTo(Duration.ofMillis(500)) < 0
                || commitInterval.compareTo(Duration.ofMinutes(1)) > 0) {
            throw new IllegalArgumentException("iceberg.commit-interval must be from 500ms to 1m.");
        }
        if (keepSnapshots.compareTo(commitInterval) < 0) {
            throw new IllegalArgumentException(
                    "iceberg.keep-snapshots must be at least the commit-interval. Write it with a unit, as in 30m.");
        }
    }

    /** Whether the warehouse is a path on this machine. */
    public boolean isFolder() {
        return rest == null && s3 == null;
    }

    public boolean keepsAsText(TableName table, String column) {
        return textColumns.stream().anyMatch(glob -> new Glob(glob).matches(table.id() + "." + column));
    }

    /**
     * A REST catalog.
     *
     * @param token a bearer token
     * @param credential {@code client-id:secret}, for which {@code oauth2ServerUri} gives tokens
     */
    public record Rest(
            URI uri,
            @Nullable String token,
            @Nullable String credential,
            @Nullable URI oauth2ServerUri,
            @Nullable String scope) {
        public Rest {
            requireHttp("iceberg.rest.uri", uri);
            if ((credential == null) != (oauth2ServerUri == null)) {
                throw new IllegalArgumentException(
                        "iceberg.rest needs both credential and oauth2-server-uri, or neither.");
            }
        }

        @Override
        public String toString() {
            return uri.toString();
        }
    }

    /**
     * How to reach the bucket.
     *
     * @param endpoint for a server other than Amazon's
     * @param accessKey without it, the catalog's or else the AWS SDK's usual credentials serve
     */
    public record S3(
            String region,
            @Nullable URI endpoint,
            @Nullable String accessKey,
            @Nullable String secretKey) {
        public S3 {
            if (region == null || region.isBlank()) {
                throw new IllegalArgumentException("iceberg.s3 needs a region.");
            }
            if ((accessKey == null) != (secretKey == null)) {
                throw new IllegalArgumentException("iceberg.s3 needs both access-key and secret-key, or neither.");
            }
            if (endpoint != null) {
                requireHttp("iceberg.s3.endpoint", endpoint);
            }
        }

        @Override
        public String toString() {
            return region;
        }
    }

    private static void requireHttp(String key, @Nullable URI uri) {
        if (uri == null
                || uri.getHost() == null
                || uri.getUserInfo() != null
                || !String.valueOf(uri.getScheme()).matches("https?")) {
            throw new IllegalArgumentException(key + " must look like https://host/path, without a user or password.");
        }
    }

    @Override
    public String toString() {
        return "the Iceberg warehouse " + warehouse + (rest == null ? "" : " at " + rest);
    }
}
