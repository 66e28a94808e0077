package io.lazaret.api.admin;

import io.lazaret.control.audit.AuditLog;
import io.lazaret.control.audit.ExportFormat;
import io.lazaret.control.browse.Page;
import io.lazaret.platform.blob.Blobs;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.audit.AuditFilter;
import io.lazaret.store.audit.Verification;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.HttpHeaders;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/audit")
@Tag(name = "Audit trail")
class AuditResource {
    record VerificationRequest(@Nullable String checkpoint) {}

    record ExportRequest(
            @Nullable AuditFilter filter, @Nullable ExportFormat format) {}

    private final AuditLog log;

    AuditResource(AuditLog log) {
        this.log = log;
    }

    @GetMapping
    @Operation(summary = "List entries, newest first")
    Page<Audit.Entry> list(@ParameterObject AuditFilter filter, @ParameterObject Page.Request page) {
        return log.list(filter, page);
    }

    @PostMapping("/exports")
    @Operation(summary = "Entries as CSV or JSON Lines, oldest first")
    void export(@RequestBody ExportRequest request, HttpServletResponse response) throws IOException {
        ExportFormat format = Objects.requireNonNullElse(request.format(), ExportFormat.CSV);
        Blobs.Content content = log.export(Objects.requireNonNullElse(request.filter(), AuditFilter.ANY), format);
        response.setContentType(format.mediaType());
        response.setHeader(HttpHeaders.CONTENT_DISPOSITION, format.disposition());
        content.writeTo(response.getOutputStream());
    }

    @PostMapping("/verifications")
    @Operation(summary = "Look for edited, removed and cut-off entries")
    Verification verify(@RequestBody VerificationRequest request) {
        return log.verify(request.checkpoint());
    }
}
