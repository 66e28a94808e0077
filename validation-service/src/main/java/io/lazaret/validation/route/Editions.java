package io.lazaret.validation.route;

import io.lazaret.platform.kafka.TopicBatch;
import java.util.List;
import java.util.stream.Stream;

/**
 * The editions by which one batch is judged.
 *
 * @param inherited left by an attempt that did not commit, and may have published
 * @param fresh for the rest of the batch, by the edition in force
 */
record Editions(List<Claims.Claim> inherited, List<Claims.Claim> fresh, int current) {
    /** For barriers, which are not judged. */
    static final Editions NONE = new Editions(List.of(), List.of(), 0);

    static Editions of(TopicBatch batch, List<Claims.Claim> inherited, int current) {
        List<Claims.Claim> fresh = batch.advances().stream()
                .filter(advance -> inherited.stream()
                        .noneMatch(claim ->
                                claim.partition() == advance.partition() && claim.belowOffset() >= advance.to()))
                .map(advance -> new Claims.Claim(advance.partition(), advance.to(), current))
                .toList();
        return new Editions(inherited, fresh, current);
    }

    int of(TopicBatch.Entry entry) {
        for (Claims.Claim claim : inherited) {
            if (claim.partition() == entry.partition() && entry.offset() < claim.belowOffset()) {
                return claim.edition();
            }
        }
        return current;
    }

    /** The claims that end with this commit. Under a fresh one nothing beyond the commit was published. */
    List<Claims.Claim> endedBy(TopicBatch committed) {
        return Stream.concat(
                        fresh.stream(),
                        inherited.stream()
                                .filter(claim -> committed.advances().stream()
                                        .anyMatch(advance -> advance.partition() == claim.partition()
                                                && advance.to() >= claim.belowOffset())))
                .toList();
    }
}
