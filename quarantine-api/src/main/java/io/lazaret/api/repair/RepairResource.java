package io.lazaret.api.repair;

import io.lazaret.control.browse.Page;
import io.lazaret.control.repair.PreviewView;
import io.lazaret.control.repair.Proposal;
import io.lazaret.control.repair.RepairView;
import io.lazaret.control.repair.Repairs;
import io.lazaret.store.repair.Forecast;
import io.lazaret.store.repair.Members;
import io.lazaret.store.repair.Repair;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.Objects;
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
@RequestMapping("/api/v1/repairs")
@Tag(name = "Repairs")
class RepairResource {
    record Approval(@Nullable String digest, @Nullable Boolean replay) {}

    record Rejection(@Nullable String comment) {}

    private final Repairs repairs;

    RepairResource(Repairs repairs) {
        this.repairs = repairs;
    }

    @Operation(summary = "Propose a repair: freeze its records and preview it")
    @PostMapping
    @ResponseStatus(HttpStatus.CREATED)
    RepairView propose(@RequestBody Proposal proposal) {
        return repairs.propose(proposal);
    }

    @Operation(summary = "Preview a repair without proposing it")
    @PostMapping("/preview")
    PreviewView preview(@RequestBody Proposal proposal) {
        return repairs.preview(proposal);
    }

    @Operation(summary = "List repairs, newest first; status=PENDING is the inbox")
    @GetMapping
    Page<RepairView> list(
            @RequestParam(required = false) Repair.@Nullable State status, @ParameterObject Page.Request page) {
        return repairs.list(status, page);
    }

    @Operation(summary = "List the standing repairs that are in force")
    @GetMapping("/standing")
    Page<RepairView> standing() {
        return new Page<>(repairs.standing(), null);
    }

    @GetMapping("/{id}")
    RepairView get(@PathVariable long id) {
        return repairs.get(id);
    }

    @Operation(summary = "Account for every record of a repair")
    @GetMapping("/{id}/records")
    Page<Members.Member> records(
            @PathVariable long id,
            @RequestParam(required = false) @Nullable Forecast forecast,
            @ParameterObject Page.Request page) {
        return repairs.records(id, forecast, page);
    }

    @Operation(summary = "Approve what was previewed, and queue its replay unless replay is false")
    @PostMapping("/{id}/approval")
    RepairView approve(@PathVariable long id, @RequestBody Approval approval) {
        return repairs.approve(
                id, Objects.requireNonNullElse(approval.digest(), ""), !Boolean.FALSE.equals(approval.replay()));
    }

    @PostMapping("/{id}/rejection")
    RepairView reject(@PathVariable long id, @RequestBody Rejection rejection) {
        return repairs.reject(id, rejection.comment());
    }

    @Operation(summary = "End a pending, approved or standing repair")
    @PostMapping("/{id}/withdrawal")
    RepairView withdraw(@PathVariable long id) {
        return repairs.withdraw(id);
    }
}
