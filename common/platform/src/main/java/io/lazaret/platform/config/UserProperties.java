package io.lazaret.platform.config;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** One person or program: a password for the web pages, tokens for the API, or both. */
public record UserProperties(
        @DefaultValue List<String> roles,
        @Nullable String password,
        @DefaultValue List<String> tokens) {
    @Override
    public String toString() {
        return "UserProperties" + roles;
    }
}
