package io.lazaret.ui.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lazaret.control.intake.Intake;
import io.lazaret.control.intake.Streams;
import io.lazaret.control.intake.Upload;
import io.lazaret.control.security.MayOperate;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.intake.Format;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.util.UriComponentsBuilder;

/** Streams, their batches, and the upload of a file. */
@Controller
class StreamPages {
    private final Streams streams;
    private final Intake intake;

    StreamPages(Streams streams, Intake intake) {
        this.streams = streams;
        this.intake = intake;
    }

    @GetMapping("/streams")
    String list(Model model) {
        model.addAttribute("streams", streams.list());
        return "stream/list";
    }

    @GetMapping("/streams/{name}")
    String stream(@PathVariable String name, @RequestParam @Nullable String cursor, Model model) {
        model.addAttribute("stream", streams.get(name)).addAttribute("page", streams.batches(name, cursor));
        return "stream/stream";
    }

    @GetMapping("/streams/{name}/batches/{id}")
    String batch(
            @PathVariable String name,
            @PathVariable String id,
            @RequestParam(defaultValue = "false") boolean repeated,
            Model model) {
        model.addAttribute("batch", streams.batch(name, id)).addAttribute("repeated", repeated);
        return "stream/batch";
    }

    /** Called by the page's script, which follows the location or shows the refusal beside the form. */
    @PostMapping("/streams/{name}/batches")
    @MayOperate
    public ResponseEntity<String> upload(
            @PathVariable String name,
            @RequestParam String file,
            @RequestHeader("Lazaret-Signature") @Nullable String signature,
            HttpServletRequest request)
            throws IOException {
        try {
            var upload =
                    new Upload(name, file, Format.ofFileName(file), request.getContentLengthLong(), null, signature);
            Intake.Receipt receipt = intake.accept(upload, request.getInputStream());
            return ResponseEntity.created(UriComponentsBuilder.fromPath(request.getContextPath())
                            .path("/streams/{name}/batches/{id}")
                            .query(receipt.repeated() ? "repeated=true" : "")
                            .build(name, receipt.batch().id()))
                    .build();
        } catch (LazaretException refusal) {
            return ResponseEntity.status(HttpStatus.UNPROCESSABLE_CONTENT)
                    .contentType(new MediaType(MediaType.TEXT_PLAIN, UTF_8))
                    .body(refusal.getMessage());
        }
    }
}
