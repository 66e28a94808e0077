package io.lazaret.ui.held;

import io.lazaret.control.browse.Browse;
import io.lazaret.control.browse.Page;
import io.lazaret.control.browse.RecordDetail;
import io.lazaret.control.browse.RecordPage;
import io.lazaret.control.browse.Reveals;
import io.lazaret.core.rules.Stage;
import io.lazaret.store.quarantine.RecordFilter;
import io.lazaret.store.quarantine.Status;
import io.lazaret.ui.frame.FormAnswer;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/** Lists of held records, one record, and the note of a group. */
@Controller
class RecordPages {
    private final Browse browse;
    private final Reveals reveals;

    RecordPages(Browse browse, Reveals reveals) {
        this.reveals = reveals;
        this.browse = browse;
    }

    @GetMapping("/records")
    String list(RecordFilter filter, @RequestParam @Nullable String cursor, Model model) {
        RecordPage page = browse.list(filter, new Page.Request(cursor, null));
        Integer groupId = filter.groupId();
        model.addAttribute("page", page)
                .addAttribute("cursor", cursor)
                .addAttribute("filter", filter)
                .addAttribute("filters", new Filters(filter))
                .addAttribute("stages", Stage.values())
                .addAttribute(
                        "all",
                        page.counts().values().stream()
                                .mapToLong(Long::longValue)
                                .sum())
                .addAttribute("waiting", page.counts().get(Status.QUARANTINED))
                .addAttribute("approved", page.counts().get(Status.APPROVED))
                .addAttribute("group", groupId == null ? null : browse.group(groupId));
        return "held/records";
    }

    @GetMapping("/records/{id}")
    String record(@PathVariable long id, Model model) {
        RecordDetail detail = browse.record(id);
        model.addAttribute("detail", detail)
                .addAttribute("record", detail.record())
                .addAttribute("reveals", reveals.ownOf(id));
        return "held/record";
    }

    @PostMapping("/groups/{id}/note")
    ModelAndView note(@PathVariable int id, @RequestParam String note) {
        browse.setNote(id, note);
        return FormAnswer.done(
                note.isBlank() ? "The note is removed." : "The note is saved. Everyone sees it beside this group.");
    }
}
