package io.lazaret.api.source;

import io.lazaret.control.operate.SyncReport;
import io.lazaret.control.operate.SyncRequest;
import io.lazaret.control.operate.Syncs;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/sources/{name}/syncs")
@Tag(name = "Sources")
class SyncResource {
    record SyncList(List<SyncReport> items) {}

    private final Syncs syncs;

    SyncResource(Syncs syncs) {
        this.syncs = syncs;
    }

    @PostMapping
    @ResponseStatus(HttpStatus.ACCEPTED)
    @Operation(summary = "Load all tables, some, or a key range; all tables also ends a halt")
    SyncReport start(@PathVariable String name, @RequestBody SyncRequest request) {
        return syncs.start(name, request);
    }

    @GetMapping
    @Operation(summary = "The unfinished syncs and the latest twenty")
    SyncList recent(@PathVariable String name) {
        return new SyncList(syncs.recent(name));
    }

    @GetMapping("/{id}")
    @Operation(summary = "A sync's rows, bytes and time left")
    SyncReport get(@PathVariable String name, @PathVariable long id) {
        return syncs.get(name, id);
    }

    @PostMapping("/{id}/pause")
    @Operation(summary = "Stop reading chunks; the stream goes on")
    SyncReport pause(@PathVariable String name, @PathVariable long id) {
        return syncs.pause(name, id);
    }

    @PostMapping("/{id}/resume")
    @Operation(summary = "Go on with the next unread chunk")
    SyncReport resume(@PathVariable String name, @PathVariable long id) {
        return syncs.resume(name, id);
    }

    @PostMapping("/{id}/cancel")
    @Operation(summary = "End a sync without a sweep")
    SyncReport cancel(@PathVariable String name, @PathVariable long id) {
        return syncs.cancel(name, id);
    }
}
