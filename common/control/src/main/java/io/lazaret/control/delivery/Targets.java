package io.lazaret.control.delivery;

import io.lazaret.control.security.Actor;
import io.lazaret.control.security.MayBrowse;
import io.lazaret.control.security.Narrowed;
import io.lazaret.control.security.Right;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.store.contract.Contracts;
import io.lazaret.store.delivery.TargetProgress;
import io.lazaret.store.obstacle.Obstacle;
import io.lazaret.store.obstacle.Obstacles;
import java.time.Instant;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** How each target is doing, as the store last heard. It answers while a target is down. */
@Service
@MayBrowse
public class Targets {
    /** A target, with an address that has no credentials. */
    public record TargetView(String name, String address, List<Feed> feeds) {}

    /**
     * One source or stream on its way into a target.
     *
     * @param completeThrough a stream has none
     * @param cause why it is not flowing, if the target is the reason
     */
    public record Feed(
            String source,
            @Nullable Instant completeThrough,
            @Nullable String cause) {}

    private final LazaretProperties properties;
    private final Contracts contracts;
    private final TargetProgress progress;
    private final Obstacles obstacles;

    Targets(LazaretProperties properties, Contracts contracts, TargetProgress progress, Obstacles obstacles) {
        this.properties = properties;
        this.contracts = contracts;
        this.progress = progress;
        this.obstacles = obstacles;
    }

    @Narrowed(Right.BROWSE)
    public List<TargetView> list() {
        var sources = properties.sourcesAndStreams(contracts.current());
        sources.removeIf(source -> !Actor.current().may(Right.BROWSE, source));
        return new TreeMap<>(properties.targets())
                .entrySet().stream()
                        .map(target -> new TargetView(
                                target.getKey(),
                                target.getValue().toString(),
                                sources.stream()
                                        .map(source -> feed(source, target.getKey()))
                                        .toList()))
                        .toList();
    }

    private Feed feed(String source, String target) {
        return new Feed(
                source,
                progress.of(source).stream()
                        .filter(position -> position.target().equals(target))
                        .map(TargetProgress.Position::completeThrough)
                        .findFirst()
                        .orElse(null),
                obstacles.of(source).stream()
                        .filter(obstacle -> obstacle.component().equals(TargetProgress.componentOf(target)))
                        .map(Obstacle::cause)
                        .findFirst()
                        .orElse(null));
    }
}
