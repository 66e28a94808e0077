package io.lazaret.sink.iceberg.storage;

import java.util.Map;
import org.apache.iceberg.aws.AwsClientProperties;
import org.apache.iceberg.aws.s3.S3FileIOAwsClientFactory;
import org.apache.iceberg.aws.s3.S3FileIOProperties;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.services.s3.LegacyMd5Plugin;
import software.amazon.awssdk.services.s3.S3AsyncClient;
import software.amazon.awssdk.services.s3.S3Client;

/** Iceberg's default factory needs the SDKs of three more services, and sends checksums that many servers refuse. */
public final class S3Clients implements S3FileIOAwsClientFactory {
    private AwsClientProperties client = new AwsClientProperties();
    private S3FileIOProperties files = new S3FileIOProperties();

    @Override
    public void initialize(Map<String, String> properties) {
        client = new AwsClientProperties(properties);
        files = new S3FileIOProperties(properties);
    }

    @Override
    public S3Client s3() {
        return S3Client.builder()
                .httpClientBuilder(UrlConnectionHttpClient.builder())
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .addPlugin(LegacyMd5Plugin.create())
                .applyMutation(client::applyClientRegionConfiguration)
                .applyMutation(files::applyEndpointConfigurations)
                .applyMutation(files::applyServiceConfigurations)
                .applyMutation(builder -> files.applyCredentialConfigurations(client, builder))
                .build();
    }

    @Override
    public S3AsyncClient s3Async() {
        throw new UnsupportedOperationException("Only Iceberg's analytics accelerator asks for one, and it is off");
    }
}
