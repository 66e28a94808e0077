package io.lazaret.api.erasure;

import io.lazaret.control.erasure.Preservation;
import io.lazaret.store.erasure.LegalHolds;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1")
@Tag(name = "Erasure and retention")
class RetentionResource {
    record LegalHoldRequest(
            @Nullable String source, @Nullable String reason) {}

    record LegalHoldRelease(@Nullable String reason) {}

    private final Preservation preservation;

    RetentionResource(Preservation preservation) {
        this.preservation = preservation;
    }

    @GetMapping("/retention")
    @Operation(summary = "How long things are kept, and the legal holds in force")
    Preservation.Overview retention() {
        return preservation.overview();
    }

    @PostMapping("/legal-holds")
    @ResponseStatus(HttpStatus.CREATED)
    @Operation(summary = "Keep everything of a source from expiring and from being erased")
    LegalHolds.LegalHold placeLegalHold(@RequestBody LegalHoldRequest request) {
        return preservation.place(request.source(), request.reason());
    }

    @PostMapping("/legal-holds/{id}/release")
    @Operation(summary = "End a legal hold")
    LegalHolds.LegalHold releaseLegalHold(@PathVariable long id, @RequestBody LegalHoldRelease release) {
        return preservation.release(id, release.reason());
    }
}
