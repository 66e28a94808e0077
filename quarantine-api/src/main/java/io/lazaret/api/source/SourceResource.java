package io.lazaret.api.source;

import io.lazaret.control.operate.SourceOperations;
import io.lazaret.control.operate.SourceStatus;
import io.lazaret.control.operate.SourceStatuses;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/sources")
@Tag(name = "Sources")
class SourceResource {
    record SourceList(List<SourceStatus> items) {}

    record WithReason(@Nullable String reason) {}

    record Retirement(@Nullable String table) {}

    private final SourceStatuses statuses;
    private final SourceOperations operations;

    SourceResource(SourceStatuses statuses, SourceOperations operations) {
        this.statuses = statuses;
        this.operations = operations;
    }

    @GetMapping
    @Operation(summary = "Every source with its status")
    SourceList list() {
        return new SourceList(statuses.list());
    }

    @GetMapping("/{name}")
    @Operation(summary = "A source's status, tables, freshness and retained WAL")
    SourceStatus get(@PathVariable String name) {
        return statuses.get(name);
    }

    @PostMapping("/{name}/pause")
    @Operation(summary = "Hold the source's changes in its raw topic")
    SourceStatus pause(@PathVariable String name, @RequestBody WithReason body) {
        operations.pause(name, body.reason());
        return statuses.get(name);
    }

    @PostMapping("/{name}/resume")
    @Operation(summary = "End an operator's pause")
    SourceStatus resume(@PathVariable String name) {
        operations.resume(name);
        return statuses.get(name);
    }

    @PostMapping("/{name}/slot-release")
    @Operation(summary = "Drop the slot to free the source's WAL; the source halts until a full sync")
    SourceStatus releaseSlot(@PathVariable String name, @RequestBody WithReason body) {
        operations.releaseSlot(name, body.reason());
        return statuses.get(name);
    }

    @PostMapping("/{name}/retirement")
    @Operation(summary = "Drain the source, or one table, and drop its slot or publication entry")
    SourceStatus retire(@PathVariable String name, @RequestBody Retirement body) {
        if (body.table() == null) {
            operations.retire(name);
        } else {
            operations.retireTable(name, body.table());
        }
        return statuses.get(name);
    }
}
