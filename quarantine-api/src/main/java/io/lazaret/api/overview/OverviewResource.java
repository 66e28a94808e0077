package io.lazaret.api.overview;

import io.lazaret.control.overview.Overview;
import io.lazaret.control.overview.Overviews;
import io.lazaret.control.overview.Trend;
import io.lazaret.control.overview.Trends;
import io.lazaret.control.quality.QualityReport;
import io.lazaret.control.quality.QualityReports;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1")
@Tag(name = "Overview")
class OverviewResource {
    private final Overviews overviews;
    private final Trends trends;
    private final QualityReports quality;

    OverviewResource(Overviews overviews, Trends trends, QualityReports quality) {
        this.overviews = overviews;
        this.trends = trends;
        this.quality = quality;
    }

    @GetMapping("/overview")
    @Operation(
            summary = "Whether the targets are fresh and right, what blocks, and the figures of each source and stream")
    Overview overview() {
        return overviews.now();
    }

    @GetMapping("/trends")
    @Operation(summary = "Throughput, lag, valid rate and reasons over the last hour, day or week")
    Trend trend(
            @RequestParam(required = false) @Nullable String source,
            @RequestParam(defaultValue = "HOUR") Trend.Period period) {
        return trends.of(source, period);
    }

    @GetMapping("/quality/{source}")
    @Operation(summary = "The quality report of a source or stream, by default for the last seven days")
    QualityReport quality(
            @PathVariable String source,
            @RequestParam(required = false) @Nullable String from,
            @RequestParam(required = false) @Nullable String to) {
        return quality.of(source, from, to);
    }
}
