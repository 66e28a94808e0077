package io.lazaret.ui.repair;

import io.lazaret.control.browse.Browse;
import io.lazaret.control.browse.Page;
import io.lazaret.control.browse.RecordDetail;
import io.lazaret.control.browse.RecordDetail.FieldView;
import io.lazaret.control.browse.RecordPage;
import io.lazaret.control.browse.RecordView;
import io.lazaret.control.repair.RepairView;
import io.lazaret.control.repair.Repairs;
import io.lazaret.control.repair.Selection;
import io.lazaret.control.security.MayRepair;
import io.lazaret.control.security.Narrowed;
import io.lazaret.control.security.Right;
import io.lazaret.core.error.LazaretException;
import io.lazaret.store.quarantine.RecordFilter;
import io.lazaret.ui.frame.FormAnswer;
import io.lazaret.ui.frame.Show;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/** The form that previews and proposes a repair, of one record or of many. */
@Controller
@MayRepair
class ProposalPage {
    private final Browse browse;
    private final Repairs repairs;
    private final Clock clock;

    ProposalPage(Browse browse, Repairs repairs, Clock clock) {
        this.browse = browse;
        this.repairs = repairs;
        this.clock = clock;
    }

    @Narrowed(Right.REPAIR)
    @GetMapping("/repairs/new")
    public String form(
            @RequestParam("record") @Nullable List<Long> ids,
            RecordFilter filter,
            @RequestParam @Nullable Means by,
            Model model) {
        var scope = new Scope(ids, filter);
        List<Long> examples = ids;
        long count;
        if (examples == null) {
            RecordPage matches = browse.list(scope.filter(), new Page.Request(null, 1));
            examples = matches.items().stream().map(RecordView::id).toList();
            count = matches.total();
            model.addAttribute("causes", browse.groups(scope.filter()).size());
        } else {
            count = examples.size();
        }
        if (examples.isEmpty() || examples.get(0) == null) {
            throw LazaretException.notFound(
                    "NO_RECORDS",
                    "None of those records waits for a repair now. Someone may have proposed one: see the inbox.");
        }
        RecordDetail example = browse.record(examples.get(0));
        boolean readable = !example.fields().isEmpty();
        model.addAttribute("count", Math.min(count, Selection.MOST_RECORDS))
                .addAttribute("leftOver", count - Selection.MOST_RECORDS)
                .addAttribute("example", example)
                .addAttribute(
                        "fields",
                        example.fields().stream()
                                .sorted(Comparator.comparing(FieldView::failing).reversed())
                                .toList())
                .addAttribute("scope", scope.query())
                .addAttribute(
                        "tabs",
                        Arrays.stream(Means.values())
                                .filter(means -> readable || !means.editsFields())
                                .toList())
                .addAttribute("by", Objects.requireNonNullElse(by, readable ? Means.FIELDS : Means.REPLACEMENT));
        return "repair/new";
    }

    @Narrowed(Right.REPAIR)
    @PostMapping("/repairs/preview")
    public ModelAndView preview(
            @RequestParam("record") @Nullable List<Long> ids,
            RecordFilter filter,
            @RequestParam Means by,
            @RequestParam Map<String, String> inputs) {
        return FormAnswer.answered(
                "preview", repairs.preview(new RepairForm(by, inputs).toProposal(new Scope(ids, filter), null)));
    }

    @Narrowed(Right.REPAIR)
    @PostMapping("/repairs")
    public ModelAndView propose(
            @RequestParam("record") @Nullable List<Long> ids,
            RecordFilter filter,
            @RequestParam Means by,
            @RequestParam @Nullable Integer standingDays,
            @RequestParam Map<String, String> inputs) {
        Instant until = standingDays == null ? null : clock.instant().plus(Duration.ofDays(standingDays));
        RepairView repair = repairs.propose(new RepairForm(by, inputs).toProposal(new Scope(ids, filter), until));
        return FormAnswer.done(
                "Proposed for %s. Nothing reaches a target until it is approved."
                        .formatted(Show.count(repair.records(), "record")),
                "/repairs/" + repair.id());
    }
}
