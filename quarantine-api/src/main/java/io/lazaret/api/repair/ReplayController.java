package io.lazaret.api.repair;

import io.lazaret.control.browse.Page;
import io.lazaret.control.repair.Replays;
import io.lazaret.store.job.ReplayJob;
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
class ReplayController {
    private final Replays replays;

    ReplayController(Replays replays) {
        this.replays = replays;
    }

    @Operation(summary = "Replay approved records")
    @PostMapping
    @ResponseStatus(HttpStatus.CREATED)
    ReplayJob start(@RequestBody Replays.Request request) {
        return replays.start(request);
    }

    @GetMapping
    Page<ReplayJob> list(@ParameterObject Page.Request page) {
        return replays.list(page);
    }

    @GetMapping("/{id}")
    ReplayJob get(@PathVariable long id) {
        return replays.get(id);
    }

    @Operation(summary = "Account for every record of a replay")
    @GetMapping("/{id}/records")
    Page<ReplayJobs.Task> records(
            @PathVariable long id,
            @RequestParam(required = false) @Nullable TaskState state,
            @ParameterObject Page.Request page) {
        return replays.records(id, state, page);
    }

    @Operation(summary = "Cancel what has not been tried; those records stay approved")
    @PostMapping("/{id}/cancellation")
    ReplayJob cancel(@PathVariable long id) {
        return replays.cancel(id);
    }
}
