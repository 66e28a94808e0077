package io.lazaret.platform.archive;

import io.lazaret.core.error.LazaretException;
import io.lazaret.platform.config.ArchiveProperties;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Base64;
import org.springframework.util.DigestUtils;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** A bucket at Amazon, or at a server that speaks S3. */
final class S3Shelf implements Shelf {
    private final ArchiveProperties.S3 place;
    private final S3Client client;

    S3Shelf(ArchiveProperties.S3 place) {
        this.place = place;
        S3ClientBuilder builder = S3Client.builder()
                .httpClientBuilder(UrlConnectionHttpClient.builder())
                .region(Region.of(place.region()))
                // Many servers refuse the SDK's checksums. Content-MD5 guards the way in, the manifest the way out.
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED);
        if (place.endpoint() != null) {
            builder.endpointOverride(place.endpoint()).forcePathStyle(true);
        }
        if (place.accessKey() != null) {
            builder.credentialsProvider(
                    StaticCredentialsProvider.create(AwsBasicCredentials.create(place.accessKey(), place.secretKey())));
        }
        client = builder.build();
    }

    @Override
    public void put(String name, byte[] content) {
        String md5 = Base64.getEncoder().encodeToString(DigestUtils.md5Digest(content));
        try {
            client.putObject(
                    request -> request.bucket(place.bucket())
                            .key(place.prefix() + name)
                            .contentMD5(md5),
                    RequestBody.fromBytes(content));
        } catch (SdkException e) {
            throw unavailable(e);
        }
    }

    @Override
    public byte[] get(String name, int limit) {
        try {
            return client.getObject(
                    request -> request.bucket(place.bucket()).key(place.prefix() + name),
                    (response, in) -> whole(in, Math.min(limit, response.contentLength())));
        } catch (NoSuchKeyException e) {
            throw UnreadableSegment.missing(name);
        } catch (SdkException e) {
            throw unavailable(e);
        }
    }

    /** A connection that breaks off must not look like a file that was cut short. */
    private static byte[] whole(InputStream in, long length) throws IOException {
        var content = new byte[(int) length];
        new DataInputStream(in).readFully(content);
        return content;
    }

    @Override
    public void delete(String name) {
        try {
            client.deleteObject(request -> request.bucket(place.bucket()).key(place.prefix() + name));
        } catch (SdkException e) {
            throw unavailable(e);
        }
    }

    private LazaretException unavailable(SdkException failure) {
        String why = failure instanceof S3Exception refusal
                ? "status %d, %s"
                        .formatted(
                                refusal.statusCode(), refusal.awsErrorDetails().errorCode())
                : String.valueOf(failure.getMessage());
        return Shelf.unavailable(place, why, failure);
    }

    @Override
    public void close() {
        client.close();
    }
}
