package io.lazaret.api.quarantine;

import io.lazaret.control.browse.Browse;
import io.lazaret.control.browse.GroupView;
import io.lazaret.control.browse.Page;
import io.lazaret.control.browse.RecordDetail;
import io.lazaret.control.browse.RecordPage;
import io.lazaret.core.rules.Stage;
import io.lazaret.store.quarantine.RecordFilter;
import io.lazaret.store.quarantine.Status;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1")
@Tag(name = "Quarantine")
class QuarantineResource {
    record Note(@Nullable String text) {}

    record GroupList(List<GroupView> items) {}

    private final Browse browse;

    QuarantineResource(Browse browse) {
        this.browse = browse;
    }

    @Operation(summary = "List held records, newest first")
    @GetMapping("/quarantine")
    RecordPage list(
            @RequestParam(required = false) @Nullable String source,
            @RequestParam(required = false) @Nullable String table,
            @RequestParam(required = false) @Nullable Status status,
            @RequestParam(name = "reason_code", required = false) @Nullable String reasonCode,
            @RequestParam(name = "failed_stage", required = false) @Nullable Stage failedStage,
            @RequestParam(name = "rule_version", required = false) @Nullable String ruleVersion,
            @RequestParam(required = false) @Nullable String owner,
            @RequestParam(name = "group_id", required = false) @Nullable Integer groupId,
            @RequestParam(name = "source_batch", required = false) @Nullable String sourceBatch,
            @ParameterObject Page.Request page) {
        return browse.list(
                new RecordFilter(
                        source, table, status, reasonCode, failedStage, ruleVersion, owner, groupId, sourceBatch),
                page);
    }

    @Operation(summary = "Show one record, masked, with its revisions, lineage and history")
    @GetMapping("/quarantine/{id}")
    RecordDetail record(@PathVariable long id) {
        return browse.record(id);
    }

    @Operation(summary = "List the groups that have open records, or records of the given status")
    @GetMapping("/groups")
    GroupList groups(
            @RequestParam(required = false) @Nullable String source,
            @RequestParam(required = false) @Nullable Status status,
            @RequestParam(required = false) @Nullable String owner) {
        return new GroupList(
                browse.groups(new RecordFilter(source, null, status, null, null, null, owner, null, null)));
    }

    @GetMapping("/groups/{id}")
    GroupView group(@PathVariable int id) {
        return browse.group(id);
    }

    @Operation(summary = "Write a group's shared note; blank text removes it")
    @PutMapping("/groups/{id}/note")
    GroupView setNote(@PathVariable int id, @RequestBody Note note) {
        browse.setNote(id, Objects.requireNonNullElse(note.text(), ""));
        return browse.group(id);
    }
}
