package io.lazaret.platform.config;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * A stream of business events. It needs an entry only to be read from Kafka, or to be signed.
 *
 * @param signingKeys if there are any, each batch and message needs an HMAC by one of them; two allow a change of key
 */
public record StreamProperties(
        @Nullable String topic, @DefaultValue List<String> signingKeys) {
    private static final int SHORTEST_KEY = 32;

    public StreamProperties {
        if (signingKeys.stream().anyMatch(key -> key.length() < SHORTEST_KEY)) {
            throw new IllegalArgumentException(
                    "A signing key needs at least %d characters. Make one with: openssl rand -hex 32"
                            .formatted(SHORTEST_KEY));
        }
    }

    @Override
    public String toString() {
        return "StreamProperties[topic=" + topic + "]";
    }
}
