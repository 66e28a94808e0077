package io.lazaret.ui.gate;

import io.lazaret.control.gate.Gates;
import io.lazaret.store.gate.Trip;
import io.lazaret.ui.frame.FormAnswer;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/** The gates, their trips, and release. */
@Controller
class GatePages {
    private final Gates gates;

    GatePages(Gates gates) {
        this.gates = gates;
    }

    @GetMapping("/gates")
    String gates(Model model) {
        Map<Boolean, List<Trip>> byOpen = gates.trips().stream().collect(Collectors.partitioningBy(Trip::open));
        model.addAttribute("gates", gates.list())
                .addAttribute("tripped", byOpen.get(true))
                .addAttribute("released", byOpen.get(false));
        return "gates";
    }

    @PostMapping("/gates/trips/{id}/release")
    ModelAndView release(@PathVariable long id, @RequestParam String reason) {
        Trip trip = gates.release(id, reason, null);
        return FormAnswer.done("Gate %s is released for %s.".formatted(trip.gate(), trip.source()));
    }
}
