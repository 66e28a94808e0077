package io.lazaret.ui.admin;

import io.lazaret.control.audit.AuditLog;
import io.lazaret.control.audit.ExportFormat;
import io.lazaret.control.browse.Page;
import io.lazaret.platform.blob.Blobs;
import io.lazaret.store.audit.AuditFilter;
import io.lazaret.ui.frame.FormAnswer;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/** The audit trail, its export and its verification. */
@Controller
@RequestMapping("/audit")
class AuditPages {
    private final AuditLog log;

    AuditPages(AuditLog log) {
        this.log = log;
    }

    @GetMapping
    String list(AuditFilter filter, @RequestParam @Nullable String cursor, Model model) {
        model.addAttribute("page", log.list(filter, new Page.Request(cursor, null)))
                .addAttribute("filter", filter)
                .addAttribute("narrowed", !filter.equals(AuditFilter.ANY));
        return "admin/audit";
    }

    @GetMapping("/export")
    void export(AuditFilter filter, HttpServletResponse response) throws IOException {
        Blobs.Content content = log.export(filter, ExportFormat.CSV);
        response.setContentType(ExportFormat.CSV.mediaType());
        response.setHeader(HttpHeaders.CONTENT_DISPOSITION, ExportFormat.CSV.disposition());
        content.writeTo(response.getOutputStream());
    }

    @PostMapping("/verification")
    ModelAndView verify() {
        return FormAnswer.answered("verification", log.verify(null));
    }
}
