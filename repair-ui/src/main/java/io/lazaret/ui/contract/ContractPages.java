package io.lazaret.ui.contract;

import io.lazaret.control.contract.ContractCatalog;
import io.lazaret.control.contract.ContractCatalog.ContractDetail;
import io.lazaret.control.contract.DryRuns;
import io.lazaret.control.security.MayAdminister;
import io.lazaret.ui.frame.FormAnswer;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/** Contracts, their versions, dry runs and rollback. A name may hold any character, so it stands in the query. */
@Controller
class ContractPages {
    private final ContractCatalog catalog;
    private final DryRuns dryRuns;

    ContractPages(ContractCatalog catalog, DryRuns dryRuns) {
        this.catalog = catalog;
        this.dryRuns = dryRuns;
    }

    @GetMapping("/contracts")
    String list(Model model) {
        model.addAttribute("contracts", catalog.list());
        return "contract/list";
    }

    @GetMapping("/contracts/versions")
    String contract(
            @RequestParam String name,
            @RequestParam @Nullable Integer from,
            @RequestParam @Nullable Integer to,
            Model model) {
        ContractDetail contract = catalog.get(name);
        model.addAttribute("contract", contract)
                .addAttribute("diff", catalog.diff(name, from, to == null ? contract.version() : to));
        return "contract/contract";
    }

    @PostMapping("/contracts/rollback")
    ModelAndView rollBack(@RequestParam String name, @RequestParam int version, @RequestParam String reason) {
        catalog.rollBack(name, version, reason);
        return FormAnswer.done("Version %d is in force, until the contract's file changes again.".formatted(version));
    }

    @GetMapping("/contracts/dry-run")
    @MayAdminister
    public String dryRunForm(
            @RequestParam @Nullable String name, @RequestParam(defaultValue = "0") int version, Model model) {
        model.addAttribute("start", name == null ? null : catalog.version(name, version));
        return "contract/dry-run";
    }

    @PostMapping("/contracts/dry-run")
    ModelAndView dryRun(@RequestParam String text) {
        return FormAnswer.answered("run", dryRuns.run(text, null, null));
    }
}
