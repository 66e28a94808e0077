package io.lazaret.ui.proof;

import io.lazaret.control.proof.Ledgers;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** What became of every record, day by day. */
@Controller
class LedgerPage {
    private final Ledgers ledgers;

    LedgerPage(Ledgers ledgers) {
        this.ledgers = ledgers;
    }

    @GetMapping("/ledger")
    String ledger(
            @RequestParam(defaultValue = "") String source,
            @RequestParam(defaultValue = "") String from,
            @RequestParam(defaultValue = "") String to,
            Model model) {
        model.addAttribute("statement", ledgers.read(source, from, to))
                .addAttribute("names", ledgers.names())
                .addAttribute("chosen", source);
        return "proof/ledger";
    }
}
