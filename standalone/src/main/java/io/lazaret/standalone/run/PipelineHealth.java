package io.lazaret.standalone.run;

import io.lazaret.control.monitor.Monitor;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/** Names the components that block. It is part of neither probe, since a restart of this process would mend none of them. */
record PipelineHealth(Monitor monitor) implements HealthIndicator {
    @Override
    public Health health() {
        return monitor.blocking()
                .map(blockers -> blockers.isEmpty()
                        ? Health.up()
                        : Health.status("DEGRADED").withDetail("blockers", blockers))
                .orElseGet(Health::unknown)
                .build();
    }
}
