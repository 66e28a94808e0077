package io.lazaret.control.security;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.security.access.prepost.PreAuthorize;

/** Opens a use case about one source or stream to all who have the right for it, also by a limited role. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@PreAuthorize("principal.may('{value}', {named})")
public @interface ForSource {
    Right value();

    /** An expression over the method's parameters. */
    String named() default "#source";
}
