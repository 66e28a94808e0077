package io.lazaret.api.admin;

import io.lazaret.control.security.AccessList;
import io.lazaret.control.security.Keys;
import io.lazaret.control.security.Tokens;
import io.lazaret.platform.crypto.Keyring;
import io.lazaret.store.access.ApiToken;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1")
@Tag(name = "Access")
class AccessResource {
    record TokenRequest(@Nullable String name, @Nullable Integer days) {}

    record TokenList(List<ApiToken> items) {}

    private final AccessList access;
    private final Tokens tokens;
    private final Keys keys;

    AccessResource(AccessList access, Tokens tokens, Keys keys) {
        this.access = access;
        this.tokens = tokens;
        this.keys = keys;
    }

    @GetMapping("/access")
    @Operation(summary = "Users, groups and everyone's tokens")
    AccessList.Overview access() {
        return access.overview();
    }

    @GetMapping("/tokens")
    @Operation(summary = "The caller's live tokens")
    TokenList tokens() {
        return new TokenList(tokens.own());
    }

    @PostMapping("/tokens")
    @ResponseStatus(HttpStatus.CREATED)
    @Operation(summary = "Issue a token for the caller. Only this answer has its text")
    Tokens.Issued issue(@RequestBody TokenRequest request) {
        return tokens.issue(request.name(), request.days());
    }

    @DeleteMapping("/tokens/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Operation(summary = "Revoke one's own token, or as an admin anyone's")
    void revoke(@PathVariable long id) {
        tokens.revoke(id);
    }

    @GetMapping("/keys")
    @Operation(summary = "The generation of the data keys, and which master key wraps them")
    Keyring.Status keys() {
        return keys.status();
    }

    @PostMapping("/keys/rotation")
    @Operation(summary = "Seal with new data keys from now on, and wrap them with the first master key")
    Keyring.Status rotate() {
        return keys.rotate();
    }
}
