package io.lazaret.core.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lazaret.core.error.LazaretException;
import io.lazaret.core.schema.TableName;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Names raw input in the archive, and reveals nothing of it. */
public sealed interface RawUri {
    /** {@code change:<source>/<table>/<commit time>#<event id>}. All but the id are there to find the segment. */
    record OfChange(String source, TableName table, Instant committedAt, String eventId) implements RawUri {
        private static final Pattern FORM = Pattern.compile("change:([a-z0-9_]+)/([^/]+)/(\\d{4}-[^#]+)#([!-~]+)");

        @Override
        public String toString() {
            return "change:" + source + "/" + URLEncoder.encode(table.id(), UTF_8) + "/" + committedAt + "#" + eventId;
        }
    }

    /** A batch's URI, followed by {@code #<line>} for one of its events. */
    record OfBatch(String batchUri, @Nullable Long line) implements RawUri {
        private static final Pattern FORM = Pattern.compile("((?:blob|kafka):[\\w./-]+)(?:#(\\d{1,18}))?");

        @Override
        public String toString() {
            return line == null ? batchUri : batchUri + "#" + line;
        }
    }

    static RawUri of(Change change) {
        return new OfChange(change.source(), change.table(), change.origin().committedAt(), change.eventId());
    }

    static RawUri parse(String text) {
        Matcher batch = OfBatch.FORM.matcher(text);
        if (batch.matches()) {
            return new OfBatch(batch.group(1), batch.group(2) == null ? null : Long.valueOf(batch.group(2)));
        }
        Matcher change = OfChange.FORM.matcher(text);
        if (!change.matches()) {
            throw malformed();
        }
        try {
            String table = URLDecoder.decode(change.group(2), UTF_8);
            if (table.indexOf(0) >= 0) {
                throw malformed();
            }
            return new OfChange(
                    change.group(1), TableName.parse(table), Instant.parse(change.group(3)), change.group(4));
        } catch (IllegalArgumentException | DateTimeException e) {
            throw malformed();
        }
    }

    private static LazaretException malformed() {
        return LazaretException.invalid(
                "BAD_RAW_URI", "That is no raw_uri. Copy it whole from a held record or a batch.");
    }
}
