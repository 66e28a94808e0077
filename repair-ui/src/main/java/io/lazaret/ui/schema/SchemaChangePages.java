package io.lazaret.ui.schema;

import io.lazaret.control.browse.Page;
import io.lazaret.control.operate.SourceStatuses;
import io.lazaret.control.schema.Drains;
import io.lazaret.control.schema.SchemaChangeView;
import io.lazaret.control.schema.SchemaDecisions;
import io.lazaret.core.schema.Decision;
import io.lazaret.ui.frame.FormAnswer;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.util.UriComponentsBuilder;

/** Schema changes, each on one page with its difference and its choices, and the drain before a change of key. */
@Controller
class SchemaChangePages {
    private final SchemaDecisions decisions;
    private final Drains drains;
    private final SourceStatuses sources;

    SchemaChangePages(SchemaDecisions decisions, Drains drains, SourceStatuses sources) {
        this.decisions = decisions;
        this.drains = drains;
        this.sources = sources;
    }

    @GetMapping("/schema-changes")
    String list(@RequestParam @Nullable String cursor, Model model) {
        model.addAttribute("page", decisions.list(null, new Page.Request(cursor, null)))
                .addAttribute("sources", sources.list());
        return "schema/changes";
    }

    @GetMapping("/schema-changes/{id}")
    String change(@PathVariable long id, Model model) {
        SchemaChangeView change = decisions.get(id);
        model.addAttribute("change", change).addAttribute("form", new DecisionForm(change));
        return "schema/change";
    }

    @PostMapping("/schema-changes/{id}/approval")
    ModelAndView approve(
            @PathVariable long id,
            @RequestParam Decision.Choice choice,
            @RequestParam String reason,
            @RequestParam Map<String, String> fields) {
        decisions.approve(
                id,
                new SchemaDecisions.Request(
                        choice,
                        choice == Decision.Choice.MIGRATE
                                ? new DecisionForm(decisions.get(id)).columnsIn(fields)
                                : null,
                        reason));
        return FormAnswer.done("Approved.", "/schema-changes/" + id);
    }

    @PostMapping("/drain")
    ModelAndView beginDrain(@RequestParam String dataset) {
        Dataset chosen = Dataset.parse(dataset);
        Drains.Drain drain = drains.begin(chosen.source(), chosen.table());
        return FormAnswer.done(
                "The drain covers what was written until now.",
                UriComponentsBuilder.fromUriString("/sources/{source}/drain?table={table}&position={position}")
                        .encode()
                        .build(drain.source(), drain.table(), drain.position())
                        .toString());
    }

    @GetMapping("/sources/{source}/drain")
    String drain(@PathVariable String source, @RequestParam String table, @RequestParam String position, Model model) {
        model.addAttribute("drain", drains.get(source, table, position));
        return "schema/drain";
    }
}
