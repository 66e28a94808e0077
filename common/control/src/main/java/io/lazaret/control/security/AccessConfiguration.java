package io.lazaret.control.security;

import io.lazaret.platform.config.LazaretProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.core.annotation.AnnotationTemplateExpressionDefaults;

/** Enforces the {@code May…} annotations on use cases, for the users in the configuration. */
@Configuration(proxyBeanMethods = false)
@EnableMethodSecurity(proxyTargetClass = true)
class AccessConfiguration {
    @Bean
    Accounts accounts(LazaretProperties properties) {
        return Accounts.of(properties);
    }

    /** Lets {@link ForSource} and {@link Narrowed} take parameters. */
    @Bean
    static AnnotationTemplateExpressionDefaults annotationTemplates() {
        return new AnnotationTemplateExpressionDefaults();
    }
}
