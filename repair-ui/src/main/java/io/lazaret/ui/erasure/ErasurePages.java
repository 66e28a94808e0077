package io.lazaret.ui.erasure;

import io.lazaret.control.browse.Page;
import io.lazaret.control.erasure.ErasureRequest;
import io.lazaret.control.erasure.Erasures;
import io.lazaret.control.erasure.Preservation;
import io.lazaret.store.erasure.Erasure;
import io.lazaret.ui.frame.FormAnswer;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/** Erasures with their previews and receipts, retention, and legal holds. */
@Controller
class ErasurePages {
    private final Erasures erasures;
    private final Preservation preservation;

    ErasurePages(Erasures erasures, Preservation preservation) {
        this.erasures = erasures;
        this.preservation = preservation;
    }

    @GetMapping("/erasures")
    String list(@RequestParam @Nullable String cursor, Model model) {
        model.addAttribute("page", erasures.list(new Page.Request(cursor, null)));
        model.addAttribute("sources", erasures.sources());
        model.addAttribute("retention", preservation.overview());
        return "erasure/list";
    }

    @GetMapping("/erasures/{id}")
    String one(@PathVariable long id, Model model) {
        Erasure erasure = erasures.get(id);
        model.addAttribute("erasure", erasure);
        model.addAttribute("mayApprove", erasures.mayApprove(erasure));
        return "erasure/erasure";
    }

    @PostMapping("/erasures")
    ModelAndView request(
            @RequestParam @Nullable String source,
            @RequestParam(defaultValue = "SUBJECT") Erasure.Kind kind,
            @RequestParam @Nullable String table,
            @RequestParam(defaultValue = "") String value,
            @RequestParam @Nullable String reason) {
        String single = String.join("\n", parts(value));
        long id = erasures.request(
                        switch (kind) {
                            case SUBJECT -> new ErasureRequest(source, single, null, null, null, reason);
                            case KEY -> new ErasureRequest(source, null, table, parts(value), null, reason);
                            case EVENT_ID -> new ErasureRequest(source, null, null, null, single, reason);
                        })
                .id();
        return FormAnswer.done(
                "Erasure %d is requested. Nothing is removed until it is approved.".formatted(id), "/erasures/" + id);
    }

    @PostMapping("/erasures/{id}/approval")
    ModelAndView approve(@PathVariable long id, @RequestParam(defaultValue = "") String value) {
        erasures.approve(id, parts(value));
        return FormAnswer.done("Erasure %d is approved.".formatted(id));
    }

    @PostMapping("/erasures/{id}/rejection")
    ModelAndView reject(@PathVariable long id) {
        erasures.reject(id);
        return FormAnswer.done("Erasure %d is rejected. Nothing was removed.".formatted(id));
    }

    @PostMapping("/erasures/{id}/resumption")
    ModelAndView resume(@PathVariable long id) {
        erasures.resume(id);
        return FormAnswer.done("Erasure %d goes on.".formatted(id));
    }

    @PostMapping("/legal-holds")
    ModelAndView place(@RequestParam @Nullable String source, @RequestParam @Nullable String reason) {
        return FormAnswer.done("%s is under legal hold."
                .formatted(preservation.place(source, reason).source()));
    }

    @PostMapping("/legal-holds/{id}/release")
    ModelAndView release(@PathVariable long id, @RequestParam @Nullable String reason) {
        preservation.release(id, reason);
        return FormAnswer.done("Legal hold %d is released.".formatted(id));
    }

    /** A key has one part on each line. */
    private static List<String> parts(String value) {
        return value.strip().lines().toList();
    }
}
