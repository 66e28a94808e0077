package io.lazaret.ui.signin;

import io.lazaret.control.security.FirstAdmin;
import io.lazaret.control.security.PasswordSignIn;
import io.lazaret.platform.config.LazaretProperties;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;

@Controller
class SignInPage {
    private final PasswordSignIn signIn;
    private final FirstAdmin firstAdmin;
    private final boolean hasSso;

    SignInPage(PasswordSignIn signIn, FirstAdmin firstAdmin, LazaretProperties properties) {
        this.firstAdmin = firstAdmin;
        this.hasSso = properties.sso() != null;
        this.signIn = signIn;
    }

    @GetMapping("/login")
    String form(Model model) {
        model.addAttribute("possible", signIn.isPossible())
                .addAttribute("sso", hasSso)
                .addAttribute("firstRun", firstAdmin.exists());
        return "login";
    }
}
