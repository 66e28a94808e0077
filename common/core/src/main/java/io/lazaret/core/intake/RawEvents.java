package io.lazaret.core.intake;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import io.lazaret.core.contract.Action;
import io.lazaret.core.contract.Contract;
import io.lazaret.core.event.CsvLayout;
import io.lazaret.core.event.Message;
import io.lazaret.core.event.RawEvent;
import io.lazaret.core.rules.RuleChain;
import io.lazaret.core.rules.Stage;
import io.lazaret.core.rules.Typing;
import io.lazaret.core.rules.Verdict;
import io.lazaret.core.rules.Violation;
import java.util.List;

/** Takes the bytes of an event through all three stages. */
public final class RawEvents {
    private static final Verdict BAD_SIGNATURE = new Verdict.Rejected(
            Stage.PARSE,
            List.of(new Violation("BAD_SIGNATURE", "", "the message is not signed with one of the stream's keys")),
            Action.FAIL,
            null);

    private static final Verdict TOTAL_ROW = Verdict.Rejected.of(
            Stage.PARSE,
            new Violation(
                    "TOTAL_ROW",
                    "",
                    "the file's last line looks like a sum of the others, which would count them twice"));

    private RawEvents() {}

    public static Verdict judge(RuleChain chain, RawEvent event) {
        if (event.fault() == RawEvent.Fault.BAD_SIGNATURE) {
            return BAD_SIGNATURE;
        }
        if (event.fault() == RawEvent.Fault.TOTAL_ROW) {
            return TOTAL_ROW;
        }
        Parsed parsed = parse(chain.contract(), event);
        if (parsed instanceof Parsed.Malformed malformed) {
            return Verdict.Rejected.of(Stage.PARSE, new Violation(malformed.code(), "", malformed.why()));
        }
        return chain.judge(
                ((Parsed.Document) parsed).fields(),
                typingOf(event),
                event.provenance().receivedAt());
    }

    /** A CSV record that is not UTF-8 is read as the contract now says, so that setting its encoding lets a retry pass. */
    public static Parsed parse(Contract contract, RawEvent event) {
        CsvLayout csv = event.csv();
        if (csv == null || !csv.charset().equals(UTF_8) || Utf8.isWellFormed(event.bytes())) {
            return EventParser.parse(event);
        }
        var stated = new CsvLayout(
                csv.header(),
                csv.delimiter(),
                csv.padded(),
                contract.fileShape().csv().encoding());
        return EventParser.parse(new RawEvent(
                event.source(), event.provenance(), event.previousLine(), stated, event.bytes(), event.fault()));
    }

    /** How the values in a message's document are to be read. */
    public static Typing typingOf(Message message) {
        return message instanceof RawEvent raw && raw.csv() != null ? Typing.TEXT : Typing.JSON;
    }
}
