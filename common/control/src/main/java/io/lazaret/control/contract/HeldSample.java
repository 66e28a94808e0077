package io.lazaret.control.contract;

import static java.util.Objects.requireNonNull;

import io.lazaret.core.event.Message;
import io.lazaret.core.rules.Stage;
import io.lazaret.core.schema.TableName;
import io.lazaret.store.quarantine.Census;
import io.lazaret.store.quarantine.Group;
import io.lazaret.store.quarantine.Groups;
import io.lazaret.store.quarantine.HeldRecord;
import io.lazaret.store.quarantine.HeldRecords;
import io.lazaret.store.quarantine.Payloads;
import io.lazaret.store.quarantine.RecordFilter;
import io.lazaret.store.quarantine.Status;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/** Opens the newest records that a contract has held, a few megabytes at a time. */
@Component
class HeldSample {
    private final Census census;
    private final Groups groups;
    private final HeldRecords records;
    private final Payloads payloads;

    HeldSample(Census census, Groups groups, HeldRecords records, Payloads payloads) {
        this.census = census;
        this.groups = groups;
        this.records = records;
        this.payloads = payloads;
    }

    /** What a target refused is left out: no contract would change that. */
    void newest(BiPredicate<String, TableName> tables, int limit, BiConsumer<HeldRecord, Message> visitor) {
        Set<Integer> wanted = groups.all().stream()
                .filter(group -> group.cause().stage() != Stage.APPLY
                        && tables.test(group.cause().source(), group.cause().table()))
                .map(Group::id)
                .collect(Collectors.toSet());
        RecordFilter waiting = RecordFilter.ANY.withStatus(Status.QUARANTINED);
        var tallies = census.tallies(waiting).stream()
                .filter(tally -> wanted.contains(tally.group().id()))
                .toList();
        for (List<HeldRecord> chunk :
                Payloads.chunks(records.find(census.newest(waiting, tallies, Long.MAX_VALUE, limit)))) {
            Map<Long, Supplier<Message>> messages = payloads.messages(chunk);
            chunk.forEach(record -> visitor.accept(
                    record, requireNonNull(messages.get(record.id())).get()));
        }
    }
}
