package io.lazaret.platform.config;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Sign-in to the pages through an OpenID Connect provider.
 *
 * @param nameClaim what a person is called in the audit trail
 * @param groups which roles the members of each of the provider's groups have
 */
public record SsoProperties(
        @DefaultValue("") String issuer,
        @DefaultValue("") String clientId,
        @Nullable String clientSecret,
        @DefaultValue({"profile", "email"}) List<String> scopes,
        @DefaultValue("preferred_username") String nameClaim,
        @DefaultValue("groups") String groupsClaim,
        @DefaultValue List<Group> groups) {

    public record Group(
            @DefaultValue("") String name, @DefaultValue List<String> roles) {
        public Group {
            if (name.isEmpty() || roles.isEmpty()) {
                throw new IllegalArgumentException(
                        "Each group needs a name and roles, as in {name: billing, roles: [approver]}.");
            }
        }
    }

    public SsoProperties {
        if (!issuer.matches("https://[^\\s?#]+|http://(localhost|127\\.0\\.0\\.1)(:\\d+)?(/[^\\s?#]*)?")) {
            throw new IllegalArgumentException(
                    "The issuer must be the provider's https:// address. Only on loopback will http:// do.");
        }
        if (clientId.isBlank()) {
            throw new IllegalArgumentException("Give the client-id under which the provider knows Lazaret.");
        }
        if (groups.isEmpty()) {
            throw new IllegalArgumentException(
                    "Without groups nobody would have a role. Add groups: [{name: billing, roles: [approver]}].");
        }
    }

    @Override
    public String toString() {
        return "SsoProperties[" + issuer + "]";
    }
}
