package io.lazaret.ui.gate;

import io.lazaret.control.gate.AlertBoard;
import io.lazaret.store.alert.Alerts;
import io.lazaret.ui.frame.Outcome;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.servlet.ModelAndView;

@Controller
class AlertPage {
    public record Line(Alerts.Alert alert, boolean clearable) {}

    private final AlertBoard board;

    AlertPage(AlertBoard board) {
        this.board = board;
    }

    @GetMapping("/alerts")
    String alerts(Model model) {
        model.addAttribute(
                "lines",
                board.open().stream()
                        .map(alert -> new Line(alert, board.canBeCleared(alert)))
                        .toList());
        return "alerts";
    }

    @PostMapping("/alerts/{id}/clearance")
    ModelAndView clear(@PathVariable long id) {
        board.clear(id);
        return Outcome.done("The alert is cleared. It comes back if its cause does.");
    }
}
