package io.lazaret.ui.proof;

import io.lazaret.control.browse.Page;
import io.lazaret.control.proof.Reconciliations;
import io.lazaret.control.proof.ReportExport;
import io.lazaret.store.reconcile.Explanation;
import io.lazaret.store.reconcile.Finding;
import io.lazaret.store.reconcile.Reconciliation;
import io.lazaret.ui.frame.FormAnswer;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/** Reconciliations with their reports, and what an operator does about one. */
@Controller
class ReconciliationPages {
    private final Reconciliations reconciliations;

    ReconciliationPages(Reconciliations reconciliations) {
        this.reconciliations = reconciliations;
    }

    @GetMapping("/reconciliations")
    String list(@RequestParam(required = false) @Nullable String cursor, Model model) {
        Page<Reconciliation> page = reconciliations.list(null, new Page.Request(cursor, null));
        model.addAttribute("page", page)
                .addAttribute(
                        "moving", page.items().stream().anyMatch(run -> run.status() == Reconciliation.Status.RUNNING))
                .addAttribute("sources", reconciliations.canaries());
        return "proof/list";
    }

    @GetMapping("/reconciliations/{id}")
    String report(
            @PathVariable long id,
            @RequestParam(required = false) @Nullable Explanation explanation,
            @RequestParam(required = false) @Nullable String cursor,
            Model model) {
        model.addAttribute("report", reconciliations.get(id))
                .addAttribute("explanation", explanation)
                .addAttribute("mostListed", Finding.MOST_LISTED)
                .addAttribute("page", reconciliations.differences(id, explanation, new Page.Request(cursor, null)));
        return "proof/report";
    }

    @GetMapping("/reconciliations/{id}/export")
    void export(@PathVariable long id, HttpServletResponse response) throws IOException {
        ReportExport export = reconciliations.export(id);
        response.setContentType(ReportExport.CONTENT_TYPE);
        response.setHeader(HttpHeaders.CONTENT_DISPOSITION, export.disposition());
        export.writeTo(response.getOutputStream());
    }

    @PostMapping("/sources/{name}/reconciliations")
    ModelAndView start(@PathVariable String name) {
        long id = reconciliations.start(new Reconciliations.Request(name, null)).id();
        return FormAnswer.done(
                "The reconciliation of %s has been asked for.".formatted(name), "/reconciliations/" + id);
    }

    @PostMapping("/reconciliations/{id}/healing")
    ModelAndView heal(@PathVariable long id) {
        return FormAnswer.done(
                "The rows are being synced, and will then be checked again.",
                "/reconciliations/" + reconciliations.heal(id).id());
    }

    @PostMapping("/reconciliations/{id}/cancellation")
    ModelAndView cancel(@PathVariable long id) {
        reconciliations.cancel(id);
        return FormAnswer.done("The reconciliation is cancelled.");
    }
}
