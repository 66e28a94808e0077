package io.lazaret.ui.source;

import io.lazaret.control.delivery.Targets;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;

@Controller
class TargetPage {
    private final Targets targets;

    TargetPage(Targets targets) {
        this.targets = targets;
    }

    @GetMapping("/targets")
    String list(Model model) {
        model.addAttribute("targets", targets.list());
        return "source/targets";
    }
}
