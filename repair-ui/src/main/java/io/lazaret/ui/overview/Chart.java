package io.lazaret.ui.overview;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * A chart that the server draws as SVG, so that it needs no script. It is one unit wide for each step and
 * {@value #HEIGHT} high, and the page stretches it.
 *
 * @param top what the upper edge stands for
 * @param hints one for each step, shown on hover
 */
public record Chart(String title, String summary, String top, String bottom, List<Layer> layers, List<String> hints) {
    static final int HEIGHT = 100;

    /** A count above zero is never flat. */
    private static final double THINNEST = 1.5;

    /** {@code style} is its class in the stylesheet. A layer with no label is left out of the legend. */
    public record Layer(@Nullable String label, String style, String path) {}

    record Series(String label, String style, List<Long> counts) {}

    /** Bars, stacked from the first series up. */
    static List<Layer> bars(List<Series> stack, long top) {
        var floors = new HashMap<Integer, Double>();
        var layers = new ArrayList<Layer>();
        for (Series series : stack) {
            var path = new StringBuilder();
            for (int step = 0; step < series.counts().size(); step++) {
                long count = series.counts().get(step);
                if (count > 0) {
                    double height = Math.max(THINNEST, (double) HEIGHT * count / top);
                    double roof = floors.merge(step, height, Double::sum);
                    path.append(
                            String.format(Locale.ROOT, "M%.1f %.1fh.8v%.1fh-.8z", step + 0.1, HEIGHT - roof, height));
                }
            }
            layers.add(new Layer(series.label(), series.style(), path.toString()));
        }
        return layers;
    }

    /** A line that breaks where a step has no value. A lone value is a dot. */
    static Layer line(List<OptionalDouble> values, double bottom, double top) {
        var path = new StringBuilder();
        for (int step = 0; step < values.size(); step++) {
            if (values.get(step).isPresent()) {
                boolean joined = step > 0 && values.get(step - 1).isPresent();
                double y = HEIGHT * (top - values.get(step).getAsDouble()) / (top - bottom);
                path.append(String.format(Locale.ROOT, joined ? "L%.1f %.1f" : "M%.1f %.1fh.01", step + 0.5, y));
            }
        }
        return new Layer(null, "line", path.toString());
    }

    /** The least of 1, 2, 5, 10, 20 and so on that is not below the value. */
    static long roundUp(double value) {
        for (long power = 1; ; power *= 10) {
            for (long round : List.of(power, 2 * power, 5 * power)) {
                if (round >= value) {
                    return round;
                }
            }
        }
    }
}
