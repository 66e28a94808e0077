package io.lazaret.ui.source;

import io.lazaret.control.operate.SyncReport;
import io.lazaret.control.operate.SyncRequest;
import io.lazaret.control.operate.Syncs;
import io.lazaret.ui.frame.FormAnswer;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.util.StringUtils;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/** The sync buttons of a source's page. */
@Controller
@RequestMapping("/sources/{name}/syncs")
class SyncActions {
    private final Syncs syncs;

    SyncActions(Syncs syncs) {
        this.syncs = syncs;
    }

    /** With no table chosen, it syncs them all. */
    @PostMapping
    ModelAndView start(
            @PathVariable String name, @RequestParam String table, @RequestParam String from, @RequestParam String to) {
        var request = new SyncRequest(table.isEmpty(), table.isEmpty() ? null : List.of(table), given(from), given(to));
        SyncReport sync = syncs.start(name, request);
        return FormAnswer.done("Sync %d has started: %s.".formatted(sync.id(), sync.reason()));
    }

    @PostMapping("/{id}/pause")
    ModelAndView pause(@PathVariable String name, @PathVariable long id) {
        syncs.pause(name, id);
        return FormAnswer.done("Sync %d is paused. Changes keep streaming.".formatted(id));
    }

    @PostMapping("/{id}/resume")
    ModelAndView resume(@PathVariable String name, @PathVariable long id) {
        syncs.resume(name, id);
        return FormAnswer.done("Sync %d goes on from where it was.".formatted(id));
    }

    @PostMapping("/{id}/cancellation")
    ModelAndView cancel(@PathVariable String name, @PathVariable long id) {
        syncs.cancel(name, id);
        return FormAnswer.done("Sync %d is cancelled. The rows that it had read stay in the targets.".formatted(id));
    }

    private static @Nullable String given(String text) {
        return StringUtils.hasText(text) ? text.strip() : null;
    }
}
