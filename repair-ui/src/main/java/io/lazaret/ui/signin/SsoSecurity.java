package io.lazaret.ui.signin;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import io.lazaret.control.security.Actor;
import io.lazaret.control.security.SsoSignIn;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.config.SsoProperties;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.annotation.Order;
import org.springframework.security.authentication.AuthenticationServiceException;
import org.springframework.security.authentication.BadCredentialsException;
import org.springframework.security.authentication.DisabledException;
import org.springframework.security.config.ObjectPostProcessor;
import org.springframework.security.config.annotation.authentication.builders.AuthenticationManagerBuilder;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.AuthenticationException;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.oauth2.client.oidc.userinfo.OidcUserRequest;
import org.springframework.security.oauth2.client.oidc.userinfo.OidcUserService;
import org.springframework.security.oauth2.client.registration.ClientRegistration;
import org.springframework.security.oauth2.client.registration.ClientRegistrations;
import org.springframework.security.oauth2.client.web.HttpSessionOAuth2AuthorizedClientRepository;
import org.springframework.security.oauth2.client.web.OAuth2AuthorizationRequestRedirectFilter;
import org.springframework.security.oauth2.core.ClientAuthenticationMethod;
import org.springframework.security.oauth2.core.OAuth2AuthenticationException;
import org.springframework.security.oauth2.core.oidc.user.OidcUser;
import org.springframework.security.web.DefaultRedirectStrategy;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.authentication.SavedRequestAwareAuthenticationSuccessHandler;
import org.springframework.security.web.context.HttpSessionSecurityContextRepository;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;

/** The two addresses of the OpenID Connect code flow. It ends in the same kind of session as a password does. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnProperty("lazaret.sso.issuer")
class SsoSecurity {
    private static final Logger log = LoggerFactory.getLogger(SsoSecurity.class);
    private static final String PROVIDER = "sso";
    private static final String ADMITTED = "lazaret.admitted";

    private final SsoProperties sso;
    private final SsoSignIn signIn;

    SsoSecurity(LazaretProperties properties, SsoSignIn signIn) {
        this.sso = requireNonNull(properties.sso());
        this.signIn = signIn;
    }

    /** The provider is first asked at a sign-in, so its outage does not stop a start. */
    @Bean
    @Order(0)
    SecurityFilterChain ssoChain(HttpSecurity http) {
        Supplier<ClientRegistration> provider = Suppliers.memoize(this::discover);
        // A refusal must not be offered to the password check next.
        http.setSharedObject(
                AuthenticationManagerBuilder.class, new AuthenticationManagerBuilder(ObjectPostProcessor.identity()));
        return http.securityMatcher("/oauth2/authorization/" + PROVIDER, "/login/oauth2/code/" + PROVIDER)
                .authorizeHttpRequests(requests -> requests.anyRequest().denyAll())
                .oauth2Login(login -> login.loginPage("/login")
                        .clientRegistrationRepository(id -> provider.get())
                        .authorizedClientRepository(new HttpSessionOAuth2AuthorizedClientRepository())
                        .userInfoEndpoint(info -> info.oidcUserService(this::admit))
                        .successHandler(SsoSecurity::succeed)
                        .failureHandler(SsoSecurity::fail)
                        .withObjectPostProcessor(new ObjectPostProcessor<OAuth2AuthorizationRequestRedirectFilter>() {
                            @Override
                            public <O extends OAuth2AuthorizationRequestRedirectFilter> O postProcess(O filter) {
                                filter.setAuthenticationFailureHandler(SsoSecurity::fail);
                                return filter;
                            }
                        }))
                .build();
    }

    private ClientRegistration discover() {
        return ClientRegistrations.fromOidcIssuerLocation(sso.issuer())
                .registrationId(PROVIDER)
                .clientId(sso.clientId())
                .clientSecret(Objects.requireNonNullElse(sso.clientSecret(), ""))
                .clientAuthenticationMethod(
                        sso.clientSecret() == null
                                ? ClientAuthenticationMethod.NONE
                                : ClientAuthenticationMethod.CLIENT_SECRET_BASIC)
                .scope(Stream.concat(Stream.of("openid"), sso.scopes().stream())
                        .distinct()
                        .toList())
                .build();
    }

    private OidcUser admit(OidcUserRequest request) {
        OidcUser user = new OidcUserService().loadUser(request);
        Actor actor = signIn.admit(new SsoSignIn.Person(
                requireNonNull(user.getSubject()),
                user.getClaimAsString(sso.nameClaim()),
                Objects.requireNonNullElse(user.getClaimAsStringList(sso.groupsClaim()), List.of())));
        RequestContextHolder.currentRequestAttributes().setAttribute(ADMITTED, actor, RequestAttributes.SCOPE_REQUEST);
        return user;
    }

    private static void succeed(HttpServletRequest request, HttpServletResponse response, Authentication vouched)
            throws IOException, ServletException {
        SecurityContext context = SecurityContextHolder.createEmptyContext();
        context.setAuthentication(((Actor) request.getAttribute(ADMITTED)).authentication());
        new HttpSessionSecurityContextRepository().saveContext(context, request, response);
        new SavedRequestAwareAuthenticationSuccessHandler().onAuthenticationSuccess(request, response, vouched);
    }

    private static void fail(HttpServletRequest request, HttpServletResponse response, AuthenticationException failure)
            throws IOException {
        String cause = "ssoFailed";
        if (failure instanceof DisabledException) {
            cause = "ssoRole";
        } else if (failure instanceof BadCredentialsException) {
            cause = "ssoName";
        } else if (failure instanceof AuthenticationServiceException) {
            cause = "unavailable";
        } else {
            log.warn(
                    "Single sign-on failed: {}",
                    failure instanceof OAuth2AuthenticationException refusal
                            ? refusal.getError()
                            : NestedExceptionUtils.getMostSpecificCause(failure).toString());
        }
        new DefaultRedirectStrategy().sendRedirect(request, response, "/login?" + cause);
    }
}
