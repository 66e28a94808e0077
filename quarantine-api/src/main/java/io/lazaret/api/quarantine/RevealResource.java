package io.lazaret.api.quarantine;

import io.lazaret.control.browse.Page;
import io.lazaret.control.browse.Revealed;
import io.lazaret.control.browse.Reveals;
import io.lazaret.control.browse.Reveals.RevealView;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/reveals")
@Tag(name = "Reveals")
class RevealResource {
    record RevealRequest(
            @Nullable List<Long> recordIds,
            @Nullable String reason,
            @Nullable Integer minutes) {}

    private final Reveals reveals;

    RevealResource(Reveals reveals) {
        this.reveals = reveals;
    }

    @PostMapping
    @ResponseStatus(HttpStatus.CREATED)
    @Operation(summary = "Ask to see some held records unmasked")
    RevealView request(@RequestBody RevealRequest request) {
        return reveals.request(request.recordIds(), request.reason(), request.minutes());
    }

    @GetMapping
    @Operation(summary = "The caller's reveals, and those that they could decide on, newest first")
    Page<RevealView> list(@ParameterObject Page.Request page) {
        return reveals.list(page);
    }

    @GetMapping("/{id}")
    RevealView get(@PathVariable long id) {
        return reveals.get(id);
    }

    @PostMapping("/{id}/grant")
    @Operation(summary = "Grant someone else's request. Its time runs from now")
    RevealView grant(@PathVariable long id) {
        return reveals.grant(id);
    }

    @PostMapping("/{id}/refusal")
    RevealView refuse(@PathVariable long id) {
        return reveals.refuse(id);
    }

    @PostMapping("/{id}/end")
    @Operation(summary = "Withdraw a request, or end a grant early")
    RevealView end(@PathVariable long id) {
        return reveals.end(id);
    }

    @GetMapping("/{id}/records/{record}")
    @Operation(summary = "One record, unmasked. Each call is audited")
    Revealed view(@PathVariable long id, @PathVariable long record) {
        return reveals.view(id, record);
    }
}
