package io.lazaret.ui.frame;

import jakarta.servlet.http.HttpServletRequest;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a form held when it was sent, so that the page can show it again. Templates call it as {@code #typed}. */
public final class Typed {
    static final String ATTRIBUTE = "typed";
    static final Typed NOTHING = new Typed("", Map.of());

    private final String action;
    private final Map<String, String[]> values;

    private Typed(String action, Map<String, String[]> values) {
        this.action = action;
        this.values = values;
    }

    static Typed in(HttpServletRequest request) {
        return new Typed(request.getServletPath(), Map.copyOf(request.getParameterMap()));
    }

    /** For pages with several like forms: what was typed into the one that posts to this path. */
    public Typed at(String path) {
        return action.equals(path) ? this : NOTHING;
    }

    public boolean any() {
        return !values.isEmpty();
    }

    public boolean has(String name, String value) {
        return Arrays.asList(values.getOrDefault(name, new String[0])).contains(value);
    }

    public String text(String name) {
        return text(name, "");
    }

    public String text(String name, @Nullable String otherwise) {
        String[] sent = values.get(name);
        return sent != null ? sent[0] : Objects.requireNonNullElse(otherwise, "");
    }
}
