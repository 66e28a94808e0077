package io.lazaret.ui.alert;

import io.lazaret.control.alert.AlertBoard;
import io.lazaret.store.alert.Alert;
import io.lazaret.ui.frame.FormAnswer;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.servlet.ModelAndView;

@Controller
class AlertPage {
    public record Line(Alert alert, boolean clearable) {}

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
                                .toList())
                .addAttribute("cleared", board.cleared())
                .addAttribute("webhook", board.delivery());
        return "alerts";
    }

    @PostMapping("/alerts/{id}/acknowledgement")
    ModelAndView acknowledge(@PathVariable long id) {
        return FormAnswer.done("Acknowledged by %s. The alert stays open until its cause is gone."
                .formatted(board.acknowledge(id).acknowledgedBy()));
    }

    @PostMapping("/alerts/{id}/clearance")
    ModelAndView clear(@PathVariable long id) {
        board.clear(id);
        return FormAnswer.done("The alert is cleared. It comes back if its cause does.");
    }

    @PostMapping("/alerts/test")
    ModelAndView test() {
        board.test();
        return FormAnswer.done("A test alert was raised and cleared. Both notices are on their way to the webhook.");
    }
}
