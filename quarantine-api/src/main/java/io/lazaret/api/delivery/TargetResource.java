package io.lazaret.api.delivery;

import io.lazaret.control.delivery.Targets;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/targets")
@Tag(name = "Targets")
class TargetResource {
    record TargetList(List<Targets.TargetView> items) {}

    private final Targets targets;

    TargetResource(Targets targets) {
        this.targets = targets;
    }

    @GetMapping
    @Operation(summary = "How far each target has come with each source, and what holds it up")
    TargetList list() {
        return new TargetList(targets.list());
    }
}
