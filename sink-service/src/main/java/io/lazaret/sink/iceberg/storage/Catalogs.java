package io.lazaret.sink.iceberg.storage;

import io.lazaret.platform.config.IcebergProperties;
import io.lazaret.platform.pg.Database;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.aws.AwsClientProperties;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.aws.s3.S3FileIOProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.rest.auth.OAuth2Properties;
import org.jspecify.annotations.Nullable;

/** Turns a target's settings into Iceberg's own. */
final class Catalogs {
    private Catalogs() {}

    static Catalog open(String target, IcebergProperties settings, Database store) {
        Map<String, String> properties = fileProperties(settings);
        IcebergProperties.Rest rest = settings.rest();
        Catalog catalog;
        if (rest == null) {
            catalog = new JdbcCatalog(null, null, false);
            put(properties, CatalogProperties.WAREHOUSE_LOCATION, rootOf(settings));
            put(properties, CatalogProperties.URI, store.url());
            put(properties, "jdbc.user", store.username());
            put(properties, "jdbc.password", store.password());
            put(properties, "jdbc.ApplicationName", "lazaret");
        } else {
            catalog = new RESTCatalog();
            put(properties, CatalogProperties.WAREHOUSE_LOCATION, settings.warehouse());
            put(properties, CatalogProperties.URI, rest.uri());
            put(properties, OAuth2Properties.TOKEN, rest.token());
            put(properties, OAuth2Properties.CREDENTIAL, rest.credential());
            put(properties, OAuth2Properties.OAUTH2_SERVER_URI, rest.oauth2ServerUri());
            put(properties, OAuth2Properties.SCOPE, rest.scope());
            // The reader tries again by itself, and says meanwhile what is wrong.
            put(properties, "rest.client.max-retries", 1);
            put(properties, "rest.client.connection-timeout-ms", 10_000);
            put(properties, "rest.client.socket-timeout-ms", 60_000);
            put(properties, "rest-metrics-reporting-enabled", false);
        }
        catalog.initialize(target, properties);
        return catalog;
    }

    static String rootOf(IcebergProperties settings) {
        return settings.isFolder()
                ? LocalFiles.locationOf(Path.of(settings.warehouse()))
                : settings.warehouse().replaceFirst("/+$", "");
    }

    static SupportsPrefixOperations files(IcebergProperties settings) {
        Map<String, String> properties = fileProperties(settings);
        return (SupportsPrefixOperations) CatalogUtil.loadFileIO(filesClass(settings), properties, null);
    }

    private static String filesClass(IcebergProperties settings) {
        return (settings.s3() == null ? LocalFiles.class : S3FileIO.class).getName();
    }

    private static Map<String, String> fileProperties(IcebergProperties settings) {
        var properties = new HashMap<String, String>();
        put(properties, CatalogProperties.FILE_IO_IMPL, filesClass(settings));
        IcebergProperties.S3 s3 = settings.s3();
        if (s3 != null) {
            put(properties, S3FileIOProperties.CLIENT_FACTORY, S3Clients.class.getName());
            put(properties, AwsClientProperties.CLIENT_REGION, s3.region());
            put(properties, S3FileIOProperties.ENDPOINT, s3.endpoint());
            put(properties, S3FileIOProperties.PATH_STYLE_ACCESS, s3.endpoint() != null);
            put(properties, S3FileIOProperties.ACCESS_KEY_ID, s3.accessKey());
            put(properties, S3FileIOProperties.SECRET_ACCESS_KEY, s3.secretKey());
            put(properties, S3FileIOProperties.CHECKSUM_ENABLED, true);
        }
        return properties;
    }

    private static void put(Map<String, String> properties, String key, @Nullable Object value) {
        if (value != null) {
            properties.put(key, value.toString());
        }
    }
}
