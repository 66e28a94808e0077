package io.lazaret.api.archive;

import io.lazaret.control.archive.Archive;
import io.lazaret.control.archive.Exports;
import io.lazaret.platform.blob.Blobs;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletResponse;
import java.io.BufferedOutputStream;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/archive")
@Tag(name = "Archive")
class ArchiveResource {
    record VerificationRequest(
            @Nullable String source, @Nullable String cursor) {}

    record FileRequest(@Nullable String rawUri, @Nullable String reason) {}

    private final Archive archive;
    private final Exports exports;

    ArchiveResource(Archive archive, Exports exports) {
        this.archive = archive;
        this.exports = exports;
    }

    @GetMapping
    @Operation(summary = "What the archive holds of each source and stream")
    Archive.Overview overview() {
        return archive.overview();
    }

    @PostMapping("/verifications")
    @Operation(summary = "Check the next of a source's segments against the manifest")
    Archive.Verification verify(@RequestBody VerificationRequest request) {
        return archive.verify(request.source(), request.cursor());
    }

    @PostMapping("/exports")
    @Operation(
            summary = "Raw records as JSON Lines, unmasked. The last line, of the kind end, says whether it is whole")
    void export(@RequestBody Exports.Request request, HttpServletResponse response) throws IOException {
        send(exports.records(request), MediaType.APPLICATION_NDJSON_VALUE, response);
    }

    @PostMapping("/files")
    @Operation(summary = "A file as it was sent to a stream, unmasked")
    void file(@RequestBody FileRequest request, HttpServletResponse response) throws IOException {
        send(exports.file(request.rawUri(), request.reason()), MediaType.APPLICATION_OCTET_STREAM_VALUE, response);
    }

    private static void send(Blobs.Content content, String type, HttpServletResponse response) throws IOException {
        response.setContentType(type);
        var out = new BufferedOutputStream(response.getOutputStream(), 64 << 10);
        content.writeTo(out);
        out.flush();
    }
}
