package io.lazaret.ui.source;

import io.lazaret.control.operate.SourceOperations;
import io.lazaret.control.operate.SourceStatuses;
import io.lazaret.control.operate.Syncs;
import io.lazaret.ui.frame.FormAnswer;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/** Sources with their tables, lag and WAL, and what an operator does to one as a whole. */
@Controller
class SourcePages {
    private final SourceStatuses statuses;
    private final SourceOperations operations;
    private final Syncs syncs;

    SourcePages(SourceStatuses statuses, SourceOperations operations, Syncs syncs) {
        this.statuses = statuses;
        this.operations = operations;
        this.syncs = syncs;
    }

    @GetMapping("/sources")
    String list(Model model) {
        model.addAttribute("sources", statuses.list());
        return "source/list";
    }

    @GetMapping("/sources/{name}")
    String source(@PathVariable String name, Model model) {
        model.addAttribute("source", statuses.get(name)).addAttribute("syncs", syncs.recent(name));
        return "source/source";
    }

    @PostMapping("/sources/{name}/pause")
    ModelAndView pause(@PathVariable String name, @RequestParam String reason) {
        operations.pause(name, reason);
        return FormAnswer.done(name + " is paused. Its changes wait in Kafka.");
    }

    @PostMapping("/sources/{name}/resume")
    ModelAndView resume(@PathVariable String name) {
        operations.resume(name);
        return FormAnswer.done("The pause of %s has ended.".formatted(name));
    }

    @PostMapping("/sources/{name}/slot-release")
    ModelAndView releaseSlot(@PathVariable String name, @RequestParam String reason) {
        operations.releaseSlot(name, reason);
        return FormAnswer.done(
                "The slot is released. %s stays halted until all its tables are synced.".formatted(name));
    }

    @PostMapping("/sources/{name}/retirement")
    ModelAndView retire(@PathVariable String name) {
        operations.retire(name);
        return FormAnswer.done(name + " drains, and then drops its slot and publication.");
    }

    @PostMapping("/sources/{name}/table-retirement")
    ModelAndView retireTable(@PathVariable String name, @RequestParam String table) {
        operations.retireTable(name, table);
        return FormAnswer.done(table + " is retired. A sync of it brings it back.");
    }
}
