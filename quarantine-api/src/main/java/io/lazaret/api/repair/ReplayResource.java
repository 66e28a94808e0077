package io.lazaret.api.repair;

import io.lazaret.control.archive.AllReplays;
import io.lazaret.control.archive.ArchiveReplays;
import io.lazaret.control.browse.Page;
import io.lazaret.control.repair.Replays;
import io.lazaret.store.archive.ArchiveReplay;
import io.lazaret.store.job.Replay;
import io.lazaret.store.job.ReplayJobs;
import io.lazaret.store.job.TaskState;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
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
@RequestMapping("/api/v1/replays")
@Tag(name = "Replays")
class ReplayResource {
    private final Replays replays;

    private final AllReplays all;
    private final ArchiveReplays fromArchive;

    ReplayResource(Replays replays, AllReplays all, ArchiveReplays fromArchive) {
        this.all = all;
        this.fromArchive = fromArchive;
        this.replays = replays;
    }

    @Operation(summary = "Replay approved records, or a part of the archive")
    @PostMapping
    @ResponseStatus(HttpStatus.CREATED)
    Replay start(@RequestBody AllReplays.Request request) {
        return all.start(request);
    }

    @GetMapping
    Page<Replay> list(@ParameterObject Page.Request page) {
        return all.list(page);
    }

    @GetMapping("/{id}")
    Replay get(@PathVariable long id) {
        return all.get(id);
    }

    @Operation(summary = "Account for every record of a replay from quarantine")
    @GetMapping("/{id}/records")
    Page<ReplayJobs.Task> records(
            @PathVariable long id,
            @RequestParam(required = false) @Nullable TaskState state,
            @ParameterObject Page.Request page) {
        return replays.records(id, state, page);
    }

    @Operation(summary = "Cancel what has not been tried; those records stay approved")
    @PostMapping("/{id}/cancellation")
    Replay cancel(@PathVariable long id) {
        return all.cancel(id);
    }

    @Operation(summary = "Go on with a replay from the archive that was stopped or cancelled")
    @PostMapping("/{id}/resumption")
    ArchiveReplay resume(@PathVariable long id) {
        return fromArchive.resume(id);
    }
}
