package io.lazaret.ui.lookup;

import io.lazaret.control.browse.Lookup;
import io.lazaret.core.error.LazaretException;
import io.lazaret.ui.frame.FormAnswer;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/** "Where is order 4711?" The value travels in the form's body, so no URL or access log holds it. */
@Controller
class LookupPage {
    private final Lookup lookup;

    LookupPage(Lookup lookup) {
        this.lookup = lookup;
    }

    @GetMapping("/lookup")
    String form(@RequestParam @Nullable String way, Model model) {
        model.addAttribute("ways", Way.through(lookup.datasets())).addAttribute("chosen", way);
        return "lookup";
    }

    @PostMapping("/lookup")
    ModelAndView find(@RequestParam("way") String label, @RequestParam Map<String, String> form) {
        Way way = Way.through(lookup.datasets()).stream()
                .filter(candidate -> candidate.label().equals(label))
                .findFirst()
                .orElseThrow(() -> LazaretException.conflict(
                        "STALE_FORM", "That table, stream or field can no longer be looked up. Choose another."));
        List<String> values = IntStream.range(0, way.inputs().size())
                .mapToObj(i -> form.getOrDefault("value" + i, ""))
                .toList();
        return FormAnswer.answered("answer", lookup.find(way.ask(values)));
    }
}
