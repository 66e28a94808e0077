package io.lazaret.standalone.run;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.pattern.CompositeConverter;
import io.lazaret.core.text.Terminal;

/** Keeps a table's name or a person's text from passing for a log line of its own, or from steering a terminal. */
public final class LoggedText extends CompositeConverter<ILoggingEvent> {
    @Override
    protected String transform(ILoggingEvent event, String text) {
        return Terminal.safe(text).replace("\n", "\n    ");
    }
}
