package io.lazaret.api.proof;

import io.lazaret.control.browse.Page;
import io.lazaret.control.proof.DifferenceView;
import io.lazaret.control.proof.ReconciliationReport;
import io.lazaret.control.proof.Reconciliations;
import io.lazaret.control.proof.ReportExport;
import io.lazaret.store.reconcile.Explanation;
import io.lazaret.store.reconcile.Reconciliation;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.HttpHeaders;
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
@RequestMapping("/api/v1")
@Tag(name = "Proof")
class ReconciliationResource {
    record CanaryList(List<Reconciliations.SourceCanaries> items) {}

    private final Reconciliations reconciliations;

    ReconciliationResource(Reconciliations reconciliations) {
        this.reconciliations = reconciliations;
    }

    @PostMapping("/reconciliations")
    @ResponseStatus(HttpStatus.ACCEPTED)
    @Operation(summary = "Compare a source, or some of its tables, with its targets")
    ReconciliationReport start(@RequestBody Reconciliations.Request request) {
        return reconciliations.start(request);
    }

    @GetMapping("/reconciliations")
    @Operation(summary = "Reconciliations, newest first")
    Page<Reconciliation> list(
            @RequestParam(required = false) @Nullable String source, @ParameterObject Page.Request page) {
        return reconciliations.list(source, page);
    }

    @GetMapping("/reconciliations/{id}")
    @Operation(summary = "A reconciliation's verdict, continuity, canaries and tables")
    ReconciliationReport get(@PathVariable long id) {
        return reconciliations.get(id);
    }

    @GetMapping("/reconciliations/{id}/differences")
    @Operation(summary = "The rows that differ, with masked keys")
    Page<DifferenceView> differences(
            @PathVariable long id,
            @RequestParam(required = false) @Nullable Explanation explanation,
            @ParameterObject Page.Request page) {
        return reconciliations.differences(id, explanation, page);
    }

    @GetMapping("/reconciliations/{id}/export")
    @Operation(summary = "The whole report as CSV")
    void export(@PathVariable long id, HttpServletResponse response) throws IOException {
        ReportExport export = reconciliations.export(id);
        response.setContentType(ReportExport.CONTENT_TYPE);
        response.setHeader(HttpHeaders.CONTENT_DISPOSITION, export.disposition());
        export.writeTo(response.getOutputStream());
    }

    @PostMapping("/reconciliations/{id}/healing")
    @ResponseStatus(HttpStatus.ACCEPTED)
    @Operation(summary = "Sync the unexplained rows; returns the reconciliation that checks them again")
    ReconciliationReport heal(@PathVariable long id) {
        return reconciliations.heal(id);
    }

    @PostMapping("/reconciliations/{id}/cancel")
    @Operation(summary = "End a reconciliation without a verdict")
    ReconciliationReport cancel(@PathVariable long id) {
        return reconciliations.cancel(id);
    }

    @GetMapping("/canaries")
    @Operation(summary = "Each source's latest canary to each target")
    CanaryList canaries() {
        return new CanaryList(reconciliations.canaries());
    }
}
