package io.lazaret.api.gate;

import io.lazaret.control.gate.Gates;
import io.lazaret.store.gate.Trip;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/gates")
@Tag(name = "Gates")
class GateResource {
    record GateOverview(List<Gates.Gate> gates, List<Trip> trips) {}

    record Release(@Nullable String reason, @Nullable Integer graceMinutes) {}

    private final Gates gates;

    GateResource(Gates gates) {
        this.gates = gates;
    }

    @GetMapping
    @Operation(summary = "The gates, their open trips, and the last hundred that were released")
    GateOverview overview() {
        return new GateOverview(gates.list(), gates.trips());
    }

    @PostMapping("/trips/{id}/release")
    @Operation(summary = "Release a trip, with a reason")
    Trip release(@PathVariable long id, @RequestBody Release release) {
        return gates.release(
                id,
                release.reason(),
                release.graceMinutes() == null ? null : Duration.ofMinutes(release.graceMinutes()));
    }
}
