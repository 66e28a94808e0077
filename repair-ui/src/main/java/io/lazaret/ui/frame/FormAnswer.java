package io.lazaret.ui.frame;

import jakarta.servlet.http.HttpServletRequest;
import java.util.Objects;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.support.RequestContextUtils;
import org.springframework.web.servlet.view.RedirectView;
import org.springframework.web.util.UriComponents;
import org.springframework.web.util.UriComponentsBuilder;

/** How a POST ends: in a redirect, with a message that the next page shows once. */
public final class FormAnswer {
    private FormAnswer() {}

    public static ModelAndView done(String message, String path) {
        flash("notice", message);
        return redirect(path);
    }

    /** Back to the page that the form was on. */
    public static ModelAndView done(String message) {
        return done(message, formPage());
    }

    /** Back to the form, filled in as it was, with an answer that must not stand in a URL. */
    public static ModelAndView answered(String name, Object answer) {
        flash(name, answer);
        flash(Typed.ATTRIBUTE, Typed.in(request()));
        return redirect(formPage());
    }

    static ModelAndView refused(String message) {
        return answered("refusal", message);
    }

    private static void flash(String name, Object value) {
        RequestContextUtils.getOutputFlashMap(request()).put(name, value);
    }

    private static ModelAndView redirect(String path) {
        RedirectView view = new RedirectView(path, true, false, false);
        view.setExpandUriTemplateVariables(false);
        view.setStatusCode(HttpStatus.SEE_OTHER);
        return new ModelAndView(view);
    }

    /** Only the path and query of the referrer are used, so the redirect cannot leave this server. */
    private static String formPage() {
        String referrer = Objects.requireNonNullElse(request().getHeader(HttpHeaders.REFERER), "/");
        UriComponents page = UriComponentsBuilder.fromUriString(referrer).build();
        String path = Objects.requireNonNullElse(page.getPath(), "");
        String prefix = request().getContextPath();
        if (!path.startsWith(prefix + "/") || path.contains("\\")) {
            return "/";
        }
        return path.substring(prefix.length()) + (page.getQuery() == null ? "" : "?" + page.getQuery());
    }

    private static HttpServletRequest request() {
        return ((ServletRequestAttributes) RequestContextHolder.currentRequestAttributes()).getRequest();
    }
}
