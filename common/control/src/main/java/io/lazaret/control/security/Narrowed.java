package io.lazaret.control.security;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.security.access.prepost.PreAuthorize;

/**
 * Opens a use case to all who have the right for any source. The method itself must keep to their sources, with
 * {@link Actor#may} and {@link Actor#require}. It cannot mark a class, so that no method is opened unread.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@PreAuthorize("principal.maySomewhere('{value}')")
public @interface Narrowed {
    Right value();
}
