package io.lazaret.ui.admin;

import io.lazaret.control.security.AccessList;
import io.lazaret.control.security.FirstAdmin;
import io.lazaret.control.security.Keys;
import io.lazaret.control.security.Tokens;
import io.lazaret.ui.frame.FormAnswer;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/** One's own account and tokens, and for admins everyone's, with the keys. */
@Controller
class AccessPages {
    private final AccessList access;
    private final Tokens tokens;
    private final Keys keys;
    private final FirstAdmin firstAdmin;

    AccessPages(AccessList access, Tokens tokens, Keys keys, FirstAdmin firstAdmin) {
        this.access = access;
        this.tokens = tokens;
        this.keys = keys;
        this.firstAdmin = firstAdmin;
    }

    @GetMapping("/account")
    String account(Model model) {
        model.addAttribute("tokens", tokens.own())
                .addAttribute("mayIssue", tokens.mayIssue())
                .addAttribute("mustChoose", firstAdmin.mustChoosePassword());
        return "admin/account";
    }

    @PostMapping("/account/password")
    ModelAndView choosePassword(@RequestParam String password) {
        firstAdmin.choosePassword(password);
        return FormAnswer.done("Your password is set. It holds until users are configured.", "/account");
    }

    @PostMapping("/tokens")
    ModelAndView issue(@RequestParam String name, @RequestParam @Nullable Integer days) {
        return FormAnswer.answered("issued", tokens.issue(name, days));
    }

    @PostMapping("/tokens/{id}/revocation")
    ModelAndView revoke(@PathVariable long id) {
        tokens.revoke(id);
        return FormAnswer.done("Token %d is revoked.".formatted(id));
    }

    @GetMapping("/access")
    String access(Model model) {
        model.addAttribute("access", access.overview()).addAttribute("keys", keys.status());
        return "admin/access";
    }

    @PostMapping("/keys/rotation")
    ModelAndView rotate() {
        return FormAnswer.done("The keys are at generation %d. Back up the keys folder now."
                .formatted(keys.rotate().generation()));
    }
}
