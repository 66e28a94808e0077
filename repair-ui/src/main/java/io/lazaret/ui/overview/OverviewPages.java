package io.lazaret.ui.overview;

import io.lazaret.control.overview.Overviews;
import io.lazaret.control.overview.Trend;
import io.lazaret.control.overview.Trends;
import io.lazaret.control.proof.Ledgers;
import io.lazaret.control.quality.QualityReports;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** Whether the warehouse is fresh and right, and how good the records are. */
@Controller
class OverviewPages {
    private final Overviews overviews;
    private final Trends trends;
    private final QualityReports quality;
    private final Ledgers ledgers;

    OverviewPages(Overviews overviews, Trends trends, QualityReports quality, Ledgers ledgers) {
        this.overviews = overviews;
        this.trends = trends;
        this.quality = quality;
        this.ledgers = ledgers;
    }

    @GetMapping("/overview")
    String overview(
            @RequestParam(defaultValue = "") String source,
            @RequestParam(defaultValue = "HOUR") Trend.Period period,
            Model model) {
        var charts = new Charts(trends.of(source, period));
        model.addAttribute("overview", overviews.now())
                .addAttribute("charts", charts.all())
                .addAttribute("start", charts.start())
                .addAttribute("periods", Trend.Period.values())
                .addAttribute("period", period)
                .addAttribute("chosen", source);
        return "overview/overview";
    }

    @GetMapping("/quality")
    String quality(
            @RequestParam(defaultValue = "") String source,
            @RequestParam(defaultValue = "") String from,
            @RequestParam(defaultValue = "") String to,
            Model model) {
        model.addAttribute("names", ledgers.names());
        ledgers.select(source).stream()
                .findFirst()
                .ifPresent(name -> model.addAttribute("report", quality.of(name, from, to)));
        return "overview/quality";
    }
}
