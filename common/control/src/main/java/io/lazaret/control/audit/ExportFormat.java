package io.lazaret.control.audit;

import io.lazaret.core.text.Spreadsheet;
import io.lazaret.store.audit.Audit;
import java.util.Locale;
import tools.jackson.databind.json.JsonMapper;

/** How the audit trail is written out. */
public enum ExportFormat {
    /** For spreadsheets. */
    CSV,
    /** One JSON object a line, with every text exactly as it is. */
    JSONL;

    public String mediaType() {
        return this == CSV ? "text/csv;charset=UTF-8" : "application/x-ndjson";
    }

    public String disposition() {
        return "attachment; filename=\"lazaret-audit.%s\"".formatted(name().toLowerCase(Locale.ROOT));
    }

    String header() {
        return this == CSV ? Spreadsheet.row("id", "at", "actor", "action", "subject", "detail", "hash") : "";
    }

    String line(Audit.Entry entry) {
        return this == JSONL
                ? JsonMapper.shared().writeValueAsString(entry) + "\n"
                : Spreadsheet.row(
                        Long.toString(entry.id()),
                        entry.at().toString(),
                        entry.actor(),
                        entry.action(),
                        entry.subject(),
                        entry.detail(),
                        entry.hash());
    }
}
