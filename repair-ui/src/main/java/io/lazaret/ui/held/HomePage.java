package io.lazaret.ui.held;

import io.lazaret.control.browse.Browse;
import io.lazaret.control.browse.GroupView;
import io.lazaret.control.intake.Streams;
import io.lazaret.control.operate.SourceStatuses;
import io.lazaret.store.quarantine.RecordFilter;
import io.lazaret.store.quarantine.Status;
import java.util.List;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;

/** Opens on the work: held records by cause. */
@Controller
class HomePage {
    private static final int MOST_GROUPS = 100;

    /** A group with the figures of its repair. */
    public record Line(GroupView group, long waiting, long pending, long travelling, long closed) {
        static Line of(GroupView group) {
            return new Line(
                    group,
                    group.count(Status.QUARANTINED),
                    group.count(Status.PENDING_APPROVAL),
                    group.count(Status.APPROVED) + group.count(Status.REPLAYING),
                    group.count(Status.REPLAYED)
                            + group.count(Status.SUPERSEDED)
                            + group.count(Status.DROPPED)
                            + group.count(Status.ERASED));
        }
    }

    private final Browse browse;

    private final SourceStatuses sources;
    private final Streams streams;

    HomePage(Browse browse, SourceStatuses sources, Streams streams) {
        this.browse = browse;
        this.sources = sources;
        this.streams = streams;
    }

    @GetMapping("/")
    String groups(RecordFilter filter, Model model) {
        List<Line> lines = browse.groups(filter).stream().map(Line::of).toList();
        model.addAttribute("lines", lines.stream().limit(MOST_GROUPS).toList())
                .addAttribute("causes", lines.size())
                .addAttribute("waiting", lines.stream().mapToLong(Line::waiting).sum())
                .addAttribute("pending", lines.stream().mapToLong(Line::pending).sum())
                .addAttribute(
                        "travelling", lines.stream().mapToLong(Line::travelling).sum())
                .addAttribute("sources", sources.list())
                .addAttribute("streams", streams.list())
                .addAttribute("filters", new Filters(filter));
        return "held/home";
    }
}
