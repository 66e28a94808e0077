package io.lazaret.ui.schema;

import io.lazaret.control.browse.Page;
import io.lazaret.control.operate.SourceStatuses;
import io.lazaret.control.schema.ShadowTables;
import io.lazaret.core.schema.Mapping;
import io.lazaret.store.shadow.Shadow;
import io.lazaret.ui.frame.FormAnswer;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/** Shadow tables: starting one, its difference, and its promotion and rollback. */
@Controller
class ShadowPages {
    private final ShadowTables shadows;
    private final SourceStatuses sources;

    ShadowPages(ShadowTables shadows, SourceStatuses sources) {
        this.shadows = shadows;
        this.sources = sources;
    }

    @GetMapping("/shadows")
    String list(@RequestParam @Nullable String cursor, Model model) {
        model.addAttribute("page", shadows.list(new Page.Request(cursor, null)))
                .addAttribute("sources", sources.list());
        return "schema/shadows";
    }

    @GetMapping("/shadows/new")
    String form(@RequestParam(defaultValue = "") String dataset, Model model) {
        Dataset chosen = Dataset.parse(dataset);
        model.addAttribute("dataset", dataset)
                .addAttribute("options", shadows.options(chosen.source(), chosen.table()));
        return "schema/new-shadow";
    }

    @PostMapping("/shadows")
    ModelAndView start(
            @RequestParam String dataset,
            @RequestParam @Nullable String target,
            @RequestParam @Nullable Integer contractVersion,
            @RequestParam Map<String, String> fields) {
        Dataset chosen = Dataset.parse(dataset);
        var mapping = new Mapping(
                filled(fields, "rename."), List.copyOf(filled(fields, "omit.").keySet()), filled(fields, "retype."));
        Shadow shadow = shadows.start(
                new ShadowTables.Request(chosen.source(), chosen.table(), target, contractVersion, mapping));
        return FormAnswer.done("A sync is filling the shadow.", "/shadows/" + shadow.id());
    }

    /** By column. */
    private static Map<String, String> filled(Map<String, String> fields, String prefix) {
        var filled = new TreeMap<String, String>();
        fields.forEach((name, value) -> {
            if (name.startsWith(prefix) && !value.isBlank()) {
                filled.put(name.substring(prefix.length()), value.strip());
            }
        });
        return filled;
    }

    @GetMapping("/shadows/{id}")
    String shadow(@PathVariable long id, Model model) {
        model.addAttribute("shadow", shadows.get(id));
        return "schema/shadow";
    }

    @PostMapping("/shadows/{id}/comparison")
    ModelAndView compare(@PathVariable long id) {
        shadows.compare(id);
        return FormAnswer.done("Both tables were read.");
    }

    @PostMapping("/shadows/{id}/promotion")
    ModelAndView promote(@PathVariable long id, @RequestParam String reason) {
        shadows.promote(id, reason);
        return FormAnswer.done("The shadow is live. The former table is kept up beside it.");
    }

    @PostMapping("/shadows/{id}/rollback")
    ModelAndView rollBack(@PathVariable long id, @RequestParam String reason) {
        shadows.rollBack(id, reason);
        return FormAnswer.done("The former table is live again.");
    }

    @PostMapping("/shadows/{id}/ending")
    ModelAndView end(@PathVariable long id) {
        shadows.end(id);
        return FormAnswer.done("The table beside the live one is dropped.");
    }
}
