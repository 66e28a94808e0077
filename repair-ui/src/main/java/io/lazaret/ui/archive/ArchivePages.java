package io.lazaret.ui.archive;

import io.lazaret.control.archive.Archive;
import io.lazaret.control.archive.ArchiveReplays;
import io.lazaret.control.archive.ScopeRequest;
import io.lazaret.ui.frame.FormAnswer;
import java.beans.PropertyEditorSupport;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.WebDataBinder;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.InitBinder;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/** What the archive holds, and replays from it. Raw records are on no page. */
@Controller
class ArchivePages {
    private final Archive archive;
    private final ArchiveReplays replays;

    ArchivePages(Archive archive, ArchiveReplays replays) {
        this.archive = archive;
        this.replays = replays;
    }

    @GetMapping("/archive")
    String overview(Model model) {
        model.addAttribute("archive", archive.overview());
        return "archive/overview";
    }

    @InitBinder
    void emptyFieldsAreAbsent(WebDataBinder binder) {
        binder.registerCustomEditor(String.class, new PropertyEditorSupport() {
            @Override
            public void setAsText(String text) {
                setValue(text.isEmpty() ? null : text);
            }
        });
    }

    @PostMapping("/replays/archive")
    ModelAndView start(
            ScopeRequest scope,
            @RequestParam(defaultValue = "false") boolean closeGap,
            @RequestParam @Nullable Integer rate) {
        long id = replays.start(scope, closeGap, rate).id();
        return FormAnswer.done("Replay %d has started.".formatted(id), "/replays/" + id);
    }

    @PostMapping("/replays/{id}/resumption")
    ModelAndView resume(@PathVariable long id) {
        replays.resume(id);
        return FormAnswer.done("Replay %d goes on.".formatted(id));
    }
}
