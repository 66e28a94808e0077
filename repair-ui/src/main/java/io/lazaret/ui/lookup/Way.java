package io.lazaret.ui.lookup;

import io.lazaret.control.browse.Lookup.Dataset;
import io.lazaret.control.browse.Lookup.Question;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One way to ask for a record.
 *
 * @param dataset absent when asking by event id
 * @param field absent when asking by key
 */
public record Way(@Nullable Dataset dataset, @Nullable String field) {
    static List<Way> through(List<Dataset> datasets) {
        var ways = new ArrayList<Way>();
        for (Dataset dataset : datasets) {
            ways.add(new Way(dataset, null));
            dataset.lookupFields().forEach(field -> ways.add(new Way(dataset, field)));
        }
        ways.add(new Way(null, null));
        return ways;
    }

    public String label() {
        if (dataset == null) {
            return "Anywhere, by event id";
        }
        String name = dataset.stream() ? dataset.source() : dataset.source() + "." + dataset.table();
        return name + ", by " + String.join(" and ", inputs());
    }

    /** The names of the values that must be given. */
    public List<String> inputs() {
        if (dataset == null) {
            return List.of("Event id");
        }
        return field == null ? dataset.key() : List.of(field);
    }

    Question ask(List<String> values) {
        if (dataset == null) {
            return new Question(null, null, null, values.get(0), null, null);
        }
        return field == null
                ? new Question(dataset.source(), dataset.table(), values, null, null, null)
                : new Question(dataset.source(), dataset.table(), null, null, field, values.get(0));
    }
}
