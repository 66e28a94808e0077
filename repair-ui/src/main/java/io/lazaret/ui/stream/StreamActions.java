package io.lazaret.ui.stream;

import io.lazaret.control.intake.StreamControls;
import io.lazaret.ui.frame.FormAnswer;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/** The operator's buttons on a stream's page. */
@Controller
@RequestMapping("/streams/{name}")
class StreamActions {
    private final StreamControls controls;

    StreamActions(StreamControls controls) {
        this.controls = controls;
    }

    @PostMapping("/pause")
    ModelAndView pause(@PathVariable String name, @RequestParam String reason) {
        controls.pause(name, reason);
        return FormAnswer.done(name + " is paused. Intake goes on, and its records wait in Kafka.");
    }

    @PostMapping("/resume")
    ModelAndView resume(@PathVariable String name, @RequestParam String reason) {
        controls.resume(name, reason);
        return FormAnswer.done("The pause of %s has ended.".formatted(name));
    }

    @PostMapping("/gap-acceptance")
    ModelAndView acceptGap(@PathVariable String name, @RequestParam String reason) {
        controls.acceptGap(name, reason);
        return FormAnswer.done(name + " goes on without the records in the gap.");
    }
}
