package io.lazaret.api.schema;

import io.lazaret.control.browse.Page;
import io.lazaret.control.schema.Drains;
import io.lazaret.control.schema.SchemaChangeView;
import io.lazaret.control.schema.SchemaDecisions;
import io.lazaret.store.schema.SchemaChange;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1")
@Tag(name = "Schema changes")
class SchemaChangeResource {
    record NewDrain(@Nullable String table) {}

    private final SchemaDecisions decisions;
    private final Drains drains;

    SchemaChangeResource(SchemaDecisions decisions, Drains drains) {
        this.decisions = decisions;
        this.drains = drains;
    }

    @GetMapping("/schema-changes")
    @Operation(summary = "The changes that need or needed a decision, newest first")
    Page<SchemaChangeView> list(
            @RequestParam SchemaChange.@Nullable Status status,
            @RequestParam @Nullable String cursor,
            @RequestParam @Nullable Integer limit) {
        return decisions.list(status, new Page.Request(cursor, limit));
    }

    @GetMapping("/schema-changes/{id}")
    @Operation(summary = "A change's difference, choices and progress")
    SchemaChangeView get(@PathVariable long id) {
        return decisions.get(id);
    }

    @PostMapping("/schema-changes/{id}/approval")
    @Operation(summary = "Migrate the targets as chosen, and replay the held records")
    SchemaChangeView approve(@PathVariable long id, @RequestBody SchemaDecisions.Request request) {
        return decisions.approve(id, request);
    }

    @PostMapping("/sources/{source}/drain")
    @Operation(summary = "Note where the source's log ends, once a table's writers have stopped")
    Drains.Drain beginDrain(@PathVariable String source, @RequestBody NewDrain drain) {
        return drains.begin(source, drain.table());
    }

    @GetMapping("/sources/{source}/drain")
    @Operation(summary = "Whether everything of a table up to that position has arrived")
    Drains.Drain drain(@PathVariable String source, @RequestParam String table, @RequestParam String position) {
        return drains.get(source, table, position);
    }
}
