package io.lazaret.api.stream;

import io.lazaret.control.intake.BatchReport;
import io.lazaret.control.intake.Intake;
import io.lazaret.control.intake.StreamControls;
import io.lazaret.control.intake.Streams;
import io.lazaret.control.intake.Upload;
import io.lazaret.core.intake.Format;
import io.lazaret.core.intake.Signing;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/streams")
@Tag(name = "Streams")
class StreamResource {
    record StreamList(List<Streams.StreamReport> items) {}

    record Why(@Nullable String reason) {}

    private final Streams streams;
    private final StreamControls controls;
    private final Intake intake;

    StreamResource(Streams streams, StreamControls controls, Intake intake) {
        this.controls = controls;
        this.streams = streams;
        this.intake = intake;
    }

    @GetMapping
    @Operation(summary = "Every stream that has a contract")
    StreamList list() {
        return new StreamList(streams.list());
    }

    @GetMapping("/{stream}")
    @Operation(summary = "One stream, with its counts of the last 24 hours")
    Streams.StreamReport get(@PathVariable String stream) {
        return streams.get(stream);
    }

    @PostMapping(
            path = "/{stream}/batches",
            consumes = {"text/csv", "application/x-ndjson"})
    @Operation(summary = "Send a file of events, plain or gzipped. The same bytes again are the same batch")
    @io.swagger.v3.oas.annotations.parameters.RequestBody(required = true, description = "The file")
    ResponseEntity<BatchReport> send(
            @PathVariable String stream,
            @RequestParam(required = false) @Nullable String name,
            @RequestHeader(name = "Lazaret-Checksum", required = false) @Nullable String checksum,
            @RequestHeader(name = Signing.HEADER, required = false) @Nullable String signature,
            HttpServletRequest request)
            throws IOException {
        Format format = MediaType.valueOf(Format.CSV.mediaType()).includes(MediaType.valueOf(request.getContentType()))
                ? Format.CSV
                : Format.JSON_LINES;
        BatchReport batch = streams.report(intake.accept(
                new Upload(stream, name, format, request.getContentLengthLong(), checksum, signature),
                request.getInputStream()));
        return batch.repeated()
                ? ResponseEntity.ok(batch)
                : ResponseEntity.created(URI.create(request.getRequestURI() + "/" + batch.id()))
                        .body(batch);
    }

    @PostMapping("/{stream}/pause")
    @Operation(summary = "Let a stream's records wait in Kafka")
    Streams.StreamReport pause(@PathVariable String stream, @RequestBody Why why) {
        controls.pause(stream, why.reason());
        return streams.get(stream);
    }

    @PostMapping("/{stream}/resume")
    @Operation(summary = "End an operator's pause")
    Streams.StreamReport resume(@PathVariable String stream, @RequestBody Why why) {
        controls.resume(stream, why.reason());
        return streams.get(stream);
    }

    @PostMapping("/{stream}/accept-gap")
    @Operation(summary = "Let a halted stream go on from the oldest records that Kafka still has")
    Streams.StreamReport acceptGap(@PathVariable String stream, @RequestBody Why why) {
        controls.acceptGap(stream, why.reason());
        return streams.get(stream);
    }

    @GetMapping("/{stream}/batches")
    @Operation(summary = "A stream's batches, newest first")
    Streams.BatchPage batches(@PathVariable String stream, @RequestParam(required = false) @Nullable String after) {
        return streams.batches(stream, after);
    }

    @GetMapping("/{stream}/batches/{id}")
    @Operation(summary = "A batch, and what has become of its records")
    BatchReport batch(@PathVariable String stream, @PathVariable String id) {
        return streams.batch(stream, id);
    }
}
