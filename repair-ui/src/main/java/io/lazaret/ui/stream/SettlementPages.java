package io.lazaret.ui.stream;

import io.lazaret.control.delivery.Settlements;
import io.lazaret.control.delivery.Targets;
import io.lazaret.control.intake.Streams;
import io.lazaret.core.error.LazaretException;
import io.lazaret.store.delivery.Settlement;
import io.lazaret.ui.frame.FormAnswer;
import io.lazaret.ui.frame.Show;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/** The settlements of all streams, and what has changed against each. */
@Controller
class SettlementPages {
    private final Settlements settlements;
    private final Streams streams;
    private final Targets targets;

    SettlementPages(Settlements settlements, Streams streams, Targets targets) {
        this.settlements = settlements;
        this.streams = streams;
        this.targets = targets;
    }

    @GetMapping("/settlements")
    String list(Model model) {
        List<String> names =
                streams.list().stream().map(Streams.StreamReport::name).toList();
        model.addAttribute("streams", names)
                .addAttribute("targets", targets.list())
                .addAttribute(
                        "settlements",
                        names.stream()
                                .flatMap(stream -> settlements.list(stream).stream())
                                .sorted(Comparator.comparing(Settlement::settledAt)
                                        .reversed())
                                .toList());
        return "stream/settlements";
    }

    @GetMapping("/settlements/{stream}/{name}")
    String settlement(@PathVariable String stream, @PathVariable String name, Model model) {
        model.addAttribute("settlement", settlements.get(stream, name));
        try {
            model.addAttribute("adjustments", settlements.adjustments(stream, name));
        } catch (LazaretException e) {
            // The settlement is in the store, and is worth showing while its target is away.
            model.addAttribute("unknownBecause", e.getMessage());
        }
        return "stream/settlement";
    }

    @PostMapping("/settlements")
    ModelAndView settle(@RequestParam String stream, @RequestParam String name, @RequestParam @Nullable String target) {
        Settlement settlement = settlements.settle(stream, name, target);
        return FormAnswer.done(
                "Settled %s.".formatted(Show.count(settlement.eventCount(), "event")),
                "/settlements/%s/%s".formatted(settlement.stream(), settlement.name()));
    }
}
