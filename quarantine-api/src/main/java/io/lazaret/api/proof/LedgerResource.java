package io.lazaret.api.proof;

import io.lazaret.control.proof.Ledgers;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Proof")
class LedgerResource {
    private final Ledgers ledgers;

    LedgerResource(Ledgers ledgers) {
        this.ledgers = ledgers;
    }

    @GetMapping("/api/v1/ledger")
    @Operation(summary = "What became of every record, by source or stream, day and target")
    Ledgers.Statement read(
            @RequestParam(required = false) @Nullable String source,
            @RequestParam(required = false) @Nullable String from,
            @RequestParam(required = false) @Nullable String to) {
        return ledgers.read(source, from, to);
    }
}
