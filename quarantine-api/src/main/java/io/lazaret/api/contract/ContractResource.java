package io.lazaret.api.contract;

import io.lazaret.control.contract.ContractCatalog;
import io.lazaret.control.contract.ContractFindings;
import io.lazaret.control.contract.DryRun;
import io.lazaret.control.contract.DryRuns;
import io.lazaret.store.contract.ContractVersion;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/contracts")
@Tag(name = "Contracts")
class ContractResource {
    record ContractList(List<ContractCatalog.ContractSummary> items) {}

    record FindingList(List<ContractFindings.Finding> items) {}

    record Rollback(@Nullable Integer version, @Nullable String reason) {}

    record DryRunRequest(
            @Nullable String text,
            @Nullable Integer version,
            @Nullable Integer limit) {}

    private final ContractCatalog catalog;
    private final DryRuns dryRuns;

    private final ContractFindings findings;

    ContractResource(ContractCatalog catalog, DryRuns dryRuns, ContractFindings findings) {
        this.findings = findings;
        this.catalog = catalog;
        this.dryRuns = dryRuns;
    }

    @GetMapping
    @Operation(summary = "The contracts in force")
    ContractList list() {
        return new ContractList(catalog.list());
    }

    @GetMapping("/{name}")
    @Operation(summary = "A contract, with all its versions and who changed it")
    ContractCatalog.ContractDetail get(@PathVariable String name) {
        return catalog.get(name);
    }

    @GetMapping("/{name}/versions/{version}")
    @Operation(summary = "The text of one version")
    ContractVersion version(@PathVariable String name, @PathVariable int version) {
        return catalog.version(name, version);
    }

    @GetMapping("/{name}/diff")
    @Operation(summary = "Compare two versions, by default the last two")
    ContractCatalog.ContractDiff diff(
            @PathVariable String name,
            @RequestParam(required = false) @Nullable Integer from,
            @RequestParam(required = false) @Nullable Integer to) {
        return catalog.diff(name, from, to);
    }

    @GetMapping("/{name}/findings")
    @Operation(summary = "How many records were warned of, held or dropped, by code and version")
    FindingList findings(@PathVariable String name, @RequestParam(defaultValue = "24") int hours) {
        return new FindingList(findings.ofLast(name, hours));
    }

    @PostMapping("/{name}/rollback")
    @Operation(summary = "Put an earlier version in force until the file changes again")
    ContractCatalog.ContractDetail rollBack(@PathVariable String name, @RequestBody Rollback rollback) {
        return catalog.rollBack(name, rollback.version(), rollback.reason());
    }

    @PostMapping("/dry-runs")
    @Operation(summary = "Try a draft or a version on recent and held records, and change nothing")
    DryRun dryRun(@RequestBody DryRunRequest request) {
        return dryRuns.run(request.text(), request.version(), request.limit());
    }
}
