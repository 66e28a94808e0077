package io.lazaret.control.browse;

import static java.util.Objects.requireNonNull;

import io.lazaret.control.security.Actor;
import io.lazaret.control.security.MayBrowse;
import io.lazaret.control.security.Narrowed;
import io.lazaret.control.security.Right;
import io.lazaret.core.error.LazaretException;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.quarantine.Cause;
import io.lazaret.store.quarantine.Census;
import io.lazaret.store.quarantine.Group;
import io.lazaret.store.quarantine.GroupTally;
import io.lazaret.store.quarantine.Groups;
import io.lazaret.store.quarantine.HeldRecord;
import io.lazaret.store.quarantine.HeldRecords;
import io.lazaret.store.quarantine.RecordFilter;
import io.lazaret.store.quarantine.Status;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Transactional;

/** Looking at quarantine. Each answer comes from one snapshot, so its counts agree with its rows. */
@Service
@MayBrowse
@Transactional(readOnly = true, isolation = Isolation.REPEATABLE_READ)
public class Browse {
    private static final int LONGEST_NOTE = 4_000;

    private final Census census;
    private final Groups groups;
    private final HeldRecords records;
    private final RecordViews views;
    private final RecordDetails details;
    private final Audit audit;

    Browse(Census census, Groups groups, HeldRecords records, RecordViews views, RecordDetails details, Audit audit) {
        this.census = census;
        this.groups = groups;
        this.records = records;
        this.views = views;
        this.details = details;
        this.audit = audit;
    }

    /** The groups with open records, or with records of the filter's status; the one with most open records first. */
    @Narrowed(Right.BROWSE)
    public List<GroupView> groups(RecordFilter filter) {
        Status wanted = filter.status();
        return describe(
                visibleTallies(filter), tally -> wanted == null ? tally.status().isOpen() : tally.status() == wanted);
    }

    @Narrowed(Right.BROWSE)
    public GroupView group(int id) {
        Actor.current().require(Right.BROWSE, groups.get(id).cause().source());
        return describe(census.tallies(RecordFilter.ofGroup(groups.get(id).id())), tally -> true)
                .get(0);
    }

    private List<GroupView> describe(List<GroupTally> tallies, Predicate<GroupTally> qualifies) {
        Set<Integer> shown = tallies.stream()
                .filter(qualifies)
                .map(tally -> tally.group().id())
                .collect(Collectors.toSet());
        Map<Integer, Instant> oldest = census.oldestByGroup(
                tallies.stream().filter(tally -> tally.status().isOpen()).toList());
        Map<Integer, Census.Arrivals> arrivals = census.arrivals(shown);
        Map<Integer, Groups.Note> notes = groups.notes();
        return tallies.stream()
                .filter(tally -> shown.contains(tally.group().id()))
                .collect(Collectors.groupingBy(GroupTally::group))
                .entrySet()
                .stream()
                .map(entry -> {
                    Group group = entry.getKey();
                    Cause cause = group.cause();
                    Census.Arrivals came = requireNonNull(arrivals.get(group.id()));
                    return new GroupView(
                            group.id(),
                            cause.source(),
                            cause.table().id(),
                            cause.stage(),
                            cause.target(),
                            cause.reasonCodes(),
                            group.reasons(),
                            cause.ruleVersion(),
                            group.owner(),
                            entry.getValue().stream()
                                    .filter(tally -> tally.status().isOpen())
                                    .mapToLong(GroupTally::records)
                                    .sum(),
                            GroupTally.byStatus(entry.getValue()),
                            came.perHour(),
                            oldest.get(group.id()),
                            came.lastAt(),
                            notes.get(group.id()));
                })
                .sorted(Comparator.comparingLong(GroupView::open).reversed().thenComparing(GroupView::id))
                .toList();
    }

    /** Everyone who may browse shares the note. Blank text removes it. */
    @Narrowed(Right.BROWSE)
    @Transactional
    public void setNote(int groupId, String text) {
        Actor.current().require(Right.BROWSE, groups.get(groupId).cause().source());
        if (text.length() > LONGEST_NOTE) {
            throw LazaretException.invalid(
                    "NOTE_TOO_LONG", "A note has at most %d characters. Nothing was saved.".formatted(LONGEST_NOTE));
        }
        String actor = Actor.current().name();
        groups.setNote(groups.get(groupId).id(), text.strip(), actor);
        audit.record(actor, text.isBlank() ? "NOTE_REMOVED" : "NOTE_WRITTEN", "group:" + groupId, "");
    }

    @Narrowed(Right.BROWSE)
    public RecordPage list(RecordFilter filter, Page.Request request) {
        List<GroupTally> all = visibleTallies(filter);
        List<GroupTally> matching =
                all.stream().filter(tally -> filter.matches(tally.status())).toList();
        Page<RecordView> page = request.fetch(
                limit -> views.of(records.find(census.newest(filter, matching, request.before(), limit))).stream()
                        .sorted(Comparator.comparingLong(RecordView::id).reversed())
                        .toList(),
                RecordView::id);
        return new RecordPage(
                matching.stream().mapToLong(GroupTally::records).sum(),
                GroupTally.byStatus(all),
                page.items(),
                page.next());
    }

    @Narrowed(Right.BROWSE)
    public RecordDetail record(long id) {
        HeldRecord record = records.get(id);
        Actor.current().require(Right.BROWSE, record.cause().source());
        return details.of(record);
    }

    /** Those of these records that are still kept. */
    @Narrowed(Right.BROWSE)
    public List<RecordView> named(List<Long> ids) {
        List<HeldRecord> found =
                records.find(ids.stream().mapToLong(Long::longValue).toArray());
        found.forEach(
                record -> Actor.current().require(Right.BROWSE, record.cause().source()));
        return views.of(found);
    }

    private List<GroupTally> visibleTallies(RecordFilter filter) {
        return census.tallies(filter.withStatus(null)).stream()
                .filter(tally ->
                        Actor.current().may(Right.BROWSE, tally.group().cause().source()))
                .toList();
    }
}
