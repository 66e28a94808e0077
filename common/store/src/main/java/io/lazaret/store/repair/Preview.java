package io.lazaret.store.repair;

import java.util.Collections;
import java.util.List;

/** The forecasts of a repair's records. They add up to all that it was meant for. */
public record Preview(int willPass, int stillFail, int superseded, int skipped) {

    public static Preview of(List<Outcome> outcomes) {
        List<Forecast> forecasts = outcomes.stream().map(Outcome::forecast).toList();
        return new Preview(
                Collections.frequency(forecasts, Forecast.PASSES),
                Collections.frequency(forecasts, Forecast.STILL_FAILS),
                Collections.frequency(forecasts, Forecast.SUPERSEDED),
                Collections.frequency(forecasts, Forecast.SKIPPED));
    }

    public String describe() {
        return "%d pass, %d still fail, %d superseded, %d skipped".formatted(willPass, stillFail, superseded, skipped);
    }

    public int members() {
        return willPass + stillFail;
    }
}
