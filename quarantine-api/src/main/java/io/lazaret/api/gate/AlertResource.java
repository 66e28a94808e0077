package io.lazaret.api.gate;

import io.lazaret.control.gate.AlertBoard;
import io.lazaret.store.alert.Alerts;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/alerts")
@Tag(name = "Alerts")
class AlertResource {
    record OpenAlerts(List<Alerts.Alert> items) {}

    private final AlertBoard board;

    AlertResource(AlertBoard board) {
        this.board = board;
    }

    @GetMapping
    @Operation(summary = "The open alerts, newest first")
    OpenAlerts open() {
        return new OpenAlerts(board.open());
    }

    @DeleteMapping("/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Operation(summary = "Clear an alert. That of a gate ends only with its release")
    void clear(@PathVariable long id) {
        board.clear(id);
    }
}
