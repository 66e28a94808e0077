package io.lazaret.control.overview;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lazaret.control.alert.AlertBoard;
import io.lazaret.store.alert.Alert;
import io.lazaret.store.monitor.Processes;
import java.time.Instant;
import java.util.List;

/**
 * The whole installation at one moment.
 *
 * @param processes those that run
 */
public record Overview(
        Instant at,
        Answer fresh,
        Answer right,
        List<Blocker> blockers,
        List<Flow> flows,
        List<Alert> alerts,
        AlertBoard.Delivery webhook,
        List<Processes.Presence> processes) {
    @JsonProperty
    public boolean needsAttention() {
        return !blockers.isEmpty()
                || right.word() == Answer.Word.NO
                || webhook.failure() != null
                || !alerts.stream().allMatch(Alert::acknowledged);
    }
}
