package io.lazaret.api.erasure;

import io.lazaret.control.browse.Page;
import io.lazaret.control.erasure.ErasureRequest;
import io.lazaret.control.erasure.Erasures;
import io.lazaret.store.erasure.Erasure;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/erasures")
@Tag(name = "Erasure and retention")
class ErasureResource {
    record ErasureApproval(@Nullable List<String> values) {
        /** The values stay out of a log line. */
        @Override
        public String toString() {
            return "An approval";
        }
    }

    private final Erasures erasures;

    ErasureResource(Erasures erasures) {
        this.erasures = erasures;
    }

    @PostMapping
    @ResponseStatus(HttpStatus.CREATED)
    @Operation(summary = "Request an erasure, and start its preview")
    Erasure requestErasure(@RequestBody ErasureRequest request) {
        return erasures.request(request);
    }

    @GetMapping
    @Operation(summary = "Erasures, newest first")
    Page<Erasure> erasures(@RequestParam @Nullable String cursor, @RequestParam @Nullable Integer limit) {
        return erasures.list(new Page.Request(cursor, limit));
    }

    @GetMapping("/{id}")
    @Operation(summary = "An erasure's preview, progress or receipt")
    Erasure erasure(@PathVariable long id) {
        return erasures.get(id);
    }

    @PostMapping("/{id}/approval")
    @Operation(summary = "Approve an erasure by giving its value again. It cannot be undone")
    Erasure approveErasure(@PathVariable long id, @RequestBody ErasureApproval approval) {
        return erasures.approve(id, approval.values());
    }

    @PostMapping("/{id}/rejection")
    @Operation(summary = "Reject or withdraw an erasure that has not been approved")
    Erasure rejectErasure(@PathVariable long id) {
        return erasures.reject(id);
    }

    @PostMapping("/{id}/resumption")
    @Operation(summary = "Go on with a stopped erasure")
    Erasure resumeErasure(@PathVariable long id) {
        return erasures.resume(id);
    }
}
