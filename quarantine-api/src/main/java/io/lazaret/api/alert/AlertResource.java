package io.lazaret.api.alert;

import io.lazaret.control.alert.AlertBoard;
import io.lazaret.store.alert.Alert;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/alerts")
@Tag(name = "Alerts")
class AlertResource {
    record AlertList(List<Alert> items) {}

    private final AlertBoard board;

    AlertResource(AlertBoard board) {
        this.board = board;
    }

    @GetMapping
    @Operation(summary = "The open alerts, newest first, or the last hundred that were cleared")
    AlertList list(@RequestParam(defaultValue = "false") boolean cleared) {
        return new AlertList(cleared ? board.cleared() : board.open());
    }

    @PostMapping("/{id}/acknowledgement")
    @Operation(summary = "Say that you are dealing with an alert. It stays open")
    Alert acknowledge(@PathVariable long id) {
        return board.acknowledge(id);
    }

    @DeleteMapping("/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Operation(summary = "Clear an alert. That of a gate ends only with its release")
    void clear(@PathVariable long id) {
        board.clear(id);
    }

    @PostMapping("/test")
    @ResponseStatus(HttpStatus.ACCEPTED)
    @Operation(summary = "Raise and clear a test alert, which the webhook is told of")
    AlertBoard.Delivery test() {
        return board.test();
    }
}
