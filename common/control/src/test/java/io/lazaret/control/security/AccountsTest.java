package io.lazaret.control.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lazaret.platform.config.UserProperties;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.security.crypto.bcrypt.BCrypt;

class AccountsTest {
    private static final String TOKEN = "0123456789abcdef0123456789abcdef";

    @Test
    void aTokenNamesItsHolderAndANearMissNamesNobody() {
        var accounts = new Accounts(Map.of("ops", new UserProperties(List.of("operator"), null, List.of(TOKEN))));

        assertThat(accounts.holderOf(new Secret(TOKEN))).contains(new Actor("ops", Set.of(Role.OPERATOR)));
        assertThat(accounts.holderOf(new Secret(TOKEN.substring(1)))).isEmpty();
        assertThat(accounts.named("ops").orElseThrow().password().accepts("")).isFalse();
        assertThat(accounts.anyHasPassword()).isFalse();
    }

    @Test
    void aPasswordIsPlainOrHashed() {
        String hashed = "{bcrypt}" + BCrypt.hashpw("correct horse", BCrypt.gensalt(4));
        for (String written : List.of("correct horse", hashed)) {
            Password password = Account.of("a", new UserProperties(List.of("support"), written, List.of()))
                    .password();

            assertThat(password.accepts("correct horse")).isTrue();
            assertThat(password.accepts(hashed)).isFalse();
            assertThat(password.accepts("x".repeat(500))).isFalse();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ops     | root     | long enough      |                                      | unknown role 'root'
            ops     | support: | long enough      |                                      | names no source
            ops     | raw_archive:a | long enough |                                      | cannot be limited
            ops     | operator | tiny             |                                      | under 8 characters
            ops     | operator | ${OPS_PASSWORD}  |                                      | not set
            ops     | operator | {bcrypt}abc      |                                      | not a bcrypt hash
            ops     | operator | {sha256}0a1b2c3d |                                      | looks hashed
            ops     | operator |                  | 0a1b2c3d4e                           | could be guessed
            ops     | operator |                  | abababababababababababababababababab | could be guessed
            ops     | operator |                  |                                      | no way to sign in
            lazaret | operator | long enough      |                                      | audits its own acts
            """)
    void anUnsafeUserStopsTheStart(String name, String role, String password, String token, String fault) {
        var user = new UserProperties(List.of(role), password, token == null ? List.of() : List.of(token));

        assertThatThrownBy(() -> new Accounts(Map.of(name, user)))
                .hasMessageStartingWith("lazaret.users." + name)
                .hasMessageContaining(fault);
    }

    @Test
    void eachRoleHasItsOwnSourcesAndALimitedOnePassesNoPlainCheck() {
        Actor actor = Actor.of("a", List.of("approver:shop_*", "operator:bank"));

        assertThat(actor.may(Right.REPAIR, "shop_eu") && actor.may(Right.BROWSE, "bank"))
                .isTrue();
        assertThat(actor.may(Right.REPAIR, "bank") || actor.may(Right.BROWSE, "shop") || actor.may(Right.BROWSE, null))
                .isFalse();
        assertThat(actor.mayForAll(Right.REPAIR, List.of("shop_eu", "bank"))).isFalse();
        assertThat(actor.authentication().getAuthorities()).isEmpty();
    }

    @Test
    void twoUsersCannotShareAToken() {
        var user = new UserProperties(List.of("approver"), null, List.of(TOKEN));

        assertThatThrownBy(() -> new Accounts(Map.of("first", user, "second", user)))
                .hasMessageContaining("shares a token")
                .hasMessageNotContaining(TOKEN);
    }
}
