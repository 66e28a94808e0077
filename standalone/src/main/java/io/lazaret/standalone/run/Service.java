package io.lazaret.standalone.run;

import io.lazaret.api.ApiConfiguration;
import io.lazaret.capture.CaptureConfiguration;
import io.lazaret.replay.ReplayConfiguration;
import io.lazaret.sink.SinkConfiguration;
import io.lazaret.ui.UiConfiguration;
import io.lazaret.validation.ValidationConfiguration;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;

/** The parts that run alone or together. */
public enum Service {
    VALIDATION(ValidationConfiguration.class),
    SINK(SinkConfiguration.class),
    REPLAY(ReplayConfiguration.class),
    CAPTURE(CaptureConfiguration.class),
    API(ApiConfiguration.class),
    UI(UiConfiguration.class);

    private final Class<?> configuration;

    Service(Class<?> configuration) {
        this.configuration = configuration;
    }

    public static Set<Service> all() {
        return EnumSet.allOf(Service.class);
    }

    Class<?> configuration() {
        return configuration;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
