package io.lazaret.ui.repair;

import io.lazaret.control.archive.AllReplays;
import io.lazaret.control.browse.Page;
import io.lazaret.control.repair.Replays;
import io.lazaret.store.archive.ArchiveReplay;
import io.lazaret.store.job.Replay;
import io.lazaret.store.job.ReplayJob;
import io.lazaret.store.job.ReplayJobs;
import io.lazaret.store.job.TaskState;
import io.lazaret.store.quarantine.RecordFilter;
import io.lazaret.ui.frame.FormAnswer;
import io.lazaret.ui.frame.Show;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/** Starting, watching and cancelling replays. */
@Controller
class ReplayPages {
    private final Replays replays;

    private final AllReplays all;

    ReplayPages(Replays replays, AllReplays all) {
        this.all = all;
        this.replays = replays;
    }

    @GetMapping("/replays")
    String list(@RequestParam @Nullable String cursor, Model model) {
        Page<Replay> page = all.list(new Page.Request(cursor, null));
        model.addAttribute("page", page)
                .addAttribute("moving", page.items().stream().anyMatch(Replay::mayBeCancelled));
        return "repair/replays";
    }

    @GetMapping("/replays/{id}")
    String replay(
            @PathVariable long id,
            @RequestParam @Nullable TaskState state,
            @RequestParam @Nullable String cursor,
            Model model) {
        Replay job = all.get(id);
        model.addAttribute("job", job);
        if (job instanceof ArchiveReplay) {
            return "archive/replay";
        }
        model.addAttribute("page", replays.records(id, state, new Page.Request(cursor, null)))
                .addAttribute("state", state);
        return "repair/replay";
    }

    @PostMapping("/replays")
    ModelAndView start(@RequestParam @Nullable Long repairId, RecordFilter filter) {
        ReplayJob job = replays.start(
                new Replays.Request(ReplayJobs.KIND, repairId, null, repairId == null ? filter : null, null));
        return FormAnswer.done(
                "The replay of %s has started.".formatted(Show.count(job.total(), "record")), "/replays/" + job.id());
    }

    @PostMapping("/replays/{id}/cancellation")
    ModelAndView cancel(@PathVariable long id) {
        all.cancel(id);
        return FormAnswer.done("Replay %d is cancelled. Records that were already sent still arrive.".formatted(id));
    }
}
