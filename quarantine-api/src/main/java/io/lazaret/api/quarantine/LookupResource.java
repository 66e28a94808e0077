package io.lazaret.api.quarantine;

import io.lazaret.control.browse.Lookup;
import io.lazaret.control.browse.Page;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** What is looked for travels in a body, because URLs end up in logs and histories. */
@RestController
@RequestMapping("/api/v1")
@Tag(name = "Lookup")
class LookupResource {
    private final Lookup lookup;

    LookupResource(Lookup lookup) {
        this.lookup = lookup;
    }

    @Operation(summary = "List the tables and streams, with what each can be looked up by")
    @GetMapping("/datasets")
    Page<Lookup.Dataset> datasets() {
        return new Page<>(lookup.datasets(), null);
    }

    @Operation(summary = "Find a record by key, event id or lookup field, in quarantine and in every target")
    @PostMapping("/lookups")
    Lookup.Answer find(@RequestBody Lookup.Question question) {
        return lookup.find(question);
    }
}
