package io.lazaret.api.frame;

import io.lazaret.core.error.LazaretException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Type;
import org.springframework.core.MethodParameter;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpInputMessage;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.servlet.mvc.method.annotation.RequestBodyAdviceAdapter;

/** Bounds every body that is read into memory. An upload is streamed, and has a limit of its own. */
@ControllerAdvice
class BodyLimit extends RequestBodyAdviceAdapter {
    private static final int MEGABYTES = 4;
    private static final int BYTES = MEGABYTES << 20;

    @Override
    public boolean supports(MethodParameter parameter, Type type, Class<? extends HttpMessageConverter<?>> converter) {
        return true;
    }

    @Override
    public HttpInputMessage beforeBodyRead(
            HttpInputMessage message,
            MethodParameter parameter,
            Type type,
            Class<? extends HttpMessageConverter<?>> converter)
            throws IOException {
        byte[] body = message.getBody().readNBytes(BYTES + 1);
        if (body.length > BYTES) {
            throw new LazaretException(
                    LazaretException.Kind.TOO_LARGE,
                    "BODY_TOO_LARGE",
                    "The request body passes %d MB. Nothing was saved. Send less at a time, or name records by a filter."
                            .formatted(MEGABYTES));
        }
        return new HttpInputMessage() {
            @Override
            public InputStream getBody() {
                return new ByteArrayInputStream(body);
            }

            @Override
            public HttpHeaders getHeaders() {
                return message.getHeaders();
            }
        };
    }
}
