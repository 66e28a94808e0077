package io.lazaret.ui.signin;

import io.lazaret.control.security.PasswordSignIn;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;

@Controller
class SignInPage {
    private final PasswordSignIn signIn;

    SignInPage(PasswordSignIn signIn) {
        this.signIn = signIn;
    }

    @GetMapping("/login")
    String form(Model model) {
        model.addAttribute("possible", signIn.isPossible());
        return "login";
    }
}
