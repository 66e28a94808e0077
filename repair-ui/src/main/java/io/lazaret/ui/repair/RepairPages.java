package io.lazaret.ui.repair;

import io.lazaret.control.browse.Page;
import io.lazaret.control.repair.RepairView;
import io.lazaret.control.repair.Repairs;
import io.lazaret.core.patch.Remedy;
import io.lazaret.store.job.ReplayJob;
import io.lazaret.store.repair.Forecast;
import io.lazaret.store.repair.Repair;
import io.lazaret.ui.frame.FormAnswer;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/** The inbox, the repairs, and the decisions on them. */
@Controller
class RepairPages {
    private final Repairs repairs;

    RepairPages(Repairs repairs) {
        this.repairs = repairs;
    }

    @GetMapping("/inbox")
    String inbox(@RequestParam @Nullable String cursor, Model model) {
        model.addAttribute("page", repairs.list(Repair.State.PENDING, new Page.Request(cursor, null)));
        return "repair/inbox";
    }

    @GetMapping("/repairs")
    String list(@RequestParam Repair.@Nullable State status, @RequestParam @Nullable String cursor, Model model) {
        model.addAttribute("page", repairs.list(status, new Page.Request(cursor, null)))
                .addAttribute("standing", repairs.standing())
                .addAttribute("statuses", Repair.State.values())
                .addAttribute("status", status);
        return "repair/list";
    }

    @GetMapping("/repairs/{id}")
    String repair(@PathVariable long id, Model model) {
        RepairView repair = repairs.get(id);
        model.addAttribute("repair", repair)
                .addAttribute("moving", repair.replays().stream().anyMatch(ReplayJob::mayBeCancelled));
        return "repair/repair";
    }

    @GetMapping("/repairs/{id}/records")
    String records(
            @PathVariable long id,
            @RequestParam @Nullable Forecast forecast,
            @RequestParam @Nullable String cursor,
            Model model) {
        model.addAttribute("page", repairs.records(id, forecast, new Page.Request(cursor, null)))
                .addAttribute("id", id)
                .addAttribute("forecasts", Forecast.values())
                .addAttribute("forecast", forecast);
        return "repair/members";
    }

    @PostMapping("/repairs/{id}/approval")
    ModelAndView approve(
            @PathVariable long id, @RequestParam String digest, @RequestParam(defaultValue = "true") boolean replay) {
        RepairView repair = repairs.approve(id, digest, replay);
        String next = replay ? "Its replay has started." : "Its records wait until someone starts the replay.";
        return FormAnswer.done(
                "Approved. " + (repair.action() == Remedy.Action.DROP ? "Its records are dropped." : next),
                "/repairs/" + id);
    }

    @PostMapping("/repairs/{id}/rejection")
    ModelAndView reject(@PathVariable long id, @RequestParam String reason) {
        repairs.reject(id, reason);
        return FormAnswer.done("Repair %d is rejected. Its records are back in quarantine.".formatted(id));
    }

    @PostMapping("/repairs/{id}/withdrawal")
    ModelAndView withdraw(@PathVariable long id) {
        repairs.withdraw(id);
        return FormAnswer.done(
                "Repair %d is withdrawn. Its records that had not left are back in quarantine.".formatted(id));
    }
}
