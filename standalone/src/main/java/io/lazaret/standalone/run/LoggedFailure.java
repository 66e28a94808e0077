package io.lazaret.standalone.run;

import ch.qos.logback.classic.pattern.ThrowableHandlingConverter;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import io.lazaret.platform.work.Failures;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;

/**
 * Writes any exception that reaches the log, a library's too, without the messages that may quote a payload. At debug
 * level the frames follow.
 */
public final class LoggedFailure extends ThrowableHandlingConverter {
    @Override
    public String convert(ILoggingEvent event) {
        if (!(event.getThrowableProxy() instanceof ThrowableProxy proxy)) {
            return "";
        }
        var text = new StringBuilder(": ").append(Failures.describe(proxy.getThrowable()));
        if (LoggerFactory.getLogger("io.lazaret").isDebugEnabled()) {
            for (StackTraceElement frame : NestedExceptionUtils.getMostSpecificCause(proxy.getThrowable())
                    .getStackTrace()) {
                text.append("\n\tat ").append(frame);
            }
        }
        return text.toString();
    }
}
