package io.lazaret.api.delivery;

import io.lazaret.control.delivery.Settlements;
import io.lazaret.store.delivery.Adjustments;
import io.lazaret.store.delivery.Settlement;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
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
@RequestMapping("/api/v1/streams/{stream}/settlements")
@Tag(name = "Settlements")
class SettlementResource {
    record NewSettlement(@Nullable String name, @Nullable String target) {}

    record SettlementList(List<Settlement> items) {}

    private final Settlements settlements;

    SettlementResource(Settlements settlements) {
        this.settlements = settlements;
    }

    @PostMapping
    @ResponseStatus(HttpStatus.CREATED)
    @Operation(summary = "Pin the events that a target has now, under a name")
    Settlement settle(@PathVariable String stream, @RequestBody NewSettlement wanted) {
        return settlements.settle(stream, wanted.name(), wanted.target());
    }

    @GetMapping
    @Operation(summary = "A stream's settlements, newest first")
    SettlementList list(@PathVariable String stream) {
        return new SettlementList(settlements.list(stream));
    }

    @GetMapping("/{name}")
    @Operation(summary = "One settlement, with what was still held")
    Settlement get(@PathVariable String stream, @PathVariable String name) {
        return settlements.get(stream, name);
    }

    @GetMapping("/{name}/adjustments")
    @Operation(summary = "The corrections, repairs and late events since a settlement")
    Adjustments adjustments(@PathVariable String stream, @PathVariable String name) {
        return settlements.adjustments(stream, name);
    }
}
