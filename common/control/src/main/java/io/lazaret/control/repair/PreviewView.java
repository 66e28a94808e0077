package io.lazaret.control.repair;

import io.lazaret.control.browse.FieldChange;
import io.lazaret.store.repair.Forecast;
import io.lazaret.store.repair.Members;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the whole rule chain made of a repair's records. The four counts add up to all that were chosen.
 *
 * @param leftOver records that match the filter, but are beyond what one repair takes
 * @param remarks the commonest reasons why records still fail or are skipped
 * @param samples a few records, with their masked changes
 */
public record PreviewView(
        int willPass,
        int stillFail,
        int superseded,
        int skipped,
        long leftOver,
        List<Members.Remark> remarks,
        List<Sample> samples) {

    public record Sample(
            long recordId,
            @Nullable String key,
            Forecast forecast,
            @Nullable String remark,
            List<FieldChange> changes) {}
}
