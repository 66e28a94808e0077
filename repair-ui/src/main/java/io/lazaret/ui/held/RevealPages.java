package io.lazaret.ui.held;

import io.lazaret.control.browse.Browse;
import io.lazaret.control.browse.Page;
import io.lazaret.control.browse.Revealed;
import io.lazaret.control.browse.Reveals;
import io.lazaret.store.reveal.Reveal;
import io.lazaret.ui.frame.FormAnswer;
import io.lazaret.ui.frame.Show;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/** Asking to see records unmasked, deciding on that, and seeing them. */
@Controller
@RequestMapping("/reveals")
class RevealPages {
    private final Reveals reveals;
    private final Browse browse;
    private final Clock clock;

    RevealPages(Reveals reveals, Browse browse, Clock clock) {
        this.reveals = reveals;
        this.browse = browse;
        this.clock = clock;
    }

    @GetMapping
    String list(@RequestParam @Nullable String cursor, Model model) {
        model.addAttribute("page", reveals.list(new Page.Request(cursor, null)));
        return "reveal/list";
    }

    @GetMapping("/new")
    String form(@RequestParam(defaultValue = "") String record, Model model) {
        model.addAttribute("records", record)
                .addAttribute("usual", Reveals.USUAL_MINUTES)
                .addAttribute("most", Reveals.MOST_MINUTES);
        return "reveal/new";
    }

    @PostMapping
    ModelAndView request(
            @RequestParam List<Long> records, @RequestParam String reason, @RequestParam @Nullable Integer minutes) {
        long id = reveals.request(records, reason, minutes).reveal().id();
        return FormAnswer.done("Asked. An approver or an admin must grant it.", "/reveals/" + id);
    }

    @GetMapping("/{id}")
    String reveal(@PathVariable long id, Model model) {
        Reveals.RevealView view = reveals.get(id);
        model.addAttribute("view", view)
                .addAttribute("reveal", view.reveal())
                .addAttribute("records", browse.named(view.reveal().recordIds()));
        return "reveal/reveal";
    }

    @PostMapping("/{id}/grant")
    ModelAndView grant(@PathVariable long id) {
        Reveal reveal = reveals.grant(id).reveal();
        return FormAnswer.done(
                "Granted to %s for %s.".formatted(reveal.requester(), Show.count(reveal.minutes(), "minute")));
    }

    @PostMapping("/{id}/refusal")
    ModelAndView refuse(@PathVariable long id) {
        reveals.refuse(id);
        return FormAnswer.done("The request is refused.");
    }

    @PostMapping("/{id}/end")
    ModelAndView end(@PathVariable long id) {
        reveals.end(id);
        return FormAnswer.done("Reveal %d has ended.".formatted(id), "/reveals/" + id);
    }

    /** The browser leaves the page when the grant ends, so the values do not stay on an unattended screen. */
    @GetMapping("/{id}/records/{record}")
    String view(@PathVariable long id, @PathVariable long record, Model model, HttpServletResponse response) {
        Revealed revealed = reveals.view(id, record);
        long seconds =
                Math.max(1, Duration.between(clock.instant(), revealed.endsAt()).toSeconds());
        response.setHeader("Refresh", "%d; url=../../../records/%d".formatted(seconds, record));
        model.addAttribute("id", id).addAttribute("revealed", revealed).addAttribute("values", revealed.values());
        return "reveal/record";
    }
}
