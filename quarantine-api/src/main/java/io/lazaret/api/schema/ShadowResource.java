package io.lazaret.api.schema;

import io.lazaret.control.browse.Page;
import io.lazaret.control.schema.ShadowTables;
import io.lazaret.store.shadow.Shadow;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/shadows")
@Tag(name = "Shadow tables")
class ShadowResource {
    record Swap(@Nullable String reason) {}

    private final ShadowTables shadows;

    ShadowResource(ShadowTables shadows) {
        this.shadows = shadows;
    }

    @PostMapping
    @ResponseStatus(HttpStatus.ACCEPTED)
    @Operation(summary = "Rebuild a table beside the live one, under another contract version or mapping")
    Shadow start(@RequestBody ShadowTables.Request request) {
        return shadows.start(request);
    }

    @GetMapping
    @Operation(summary = "The shadows, newest first")
    Page<Shadow> list(@RequestParam @Nullable String cursor, @RequestParam @Nullable Integer limit) {
        return shadows.list(new Page.Request(cursor, limit));
    }

    @GetMapping("/{id}")
    @Operation(summary = "One shadow, with its last comparison")
    Shadow get(@PathVariable long id) {
        return shadows.get(id);
    }

    @PostMapping("/{id}/comparison")
    @Operation(summary = "Read both tables, and count what differs")
    Shadow compare(@PathVariable long id) {
        return shadows.compare(id);
    }

    @PostMapping("/{id}/promotion")
    @Operation(summary = "Make the shadow the live table, in one transaction")
    Shadow promote(@PathVariable long id, @RequestBody Swap swap) {
        return shadows.promote(id, swap.reason());
    }

    @PostMapping("/{id}/rollback")
    @Operation(summary = "Make the former table live again")
    Shadow rollBack(@PathVariable long id, @RequestBody Swap swap) {
        return shadows.rollBack(id, swap.reason());
    }

    @PostMapping("/{id}/ending")
    @Operation(summary = "Drop whichever table is not live")
    Shadow end(@PathVariable long id) {
        return shadows.end(id);
    }
}
