package io.lazaret.ui.repair;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lazaret.control.repair.Proposal;
import io.lazaret.store.quarantine.RecordFilter;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RepairFormTest {
    private static final Scope ONE_RECORD = new Scope(List.of(7L), RecordFilter.ANY);

    @Test
    void blankFieldsStayAndTypedOnesAreTakenAsTheyAre() {
        Proposal proposal = proposal(Map.of(
                "set:/total", " 12345678901234567890.10",
                "set:/email", "",
                "null:/note", "on",
                "otherField", " region ",
                "otherValue", "EU"));

        assertThat(proposal.fields()).containsOnlyKeys("/total", "/note", "region");
        assertThat(proposal.fields().get("/total").asString()).isEqualTo(" 12345678901234567890.10");
        assertThat(proposal.fields().get("/note").isNull()).isTrue();
    }

    @Test
    void aFormThatCouldMeanTwoThingsIsRefused() {
        assertThatThrownBy(() -> proposal(Map.of("set:/note", "x", "null:/note", "on")))
                .hasMessageContaining("both a new value and a tick");
        assertThatThrownBy(() -> proposal(Map.of("otherValue", "EU"))).hasMessageContaining("both a field and a value");
        assertThatThrownBy(() -> proposal(Map.of("set:/note", ""))).hasMessageContaining("No field is filled in");
    }

    private static Proposal proposal(Map<String, String> inputs) {
        return new RepairForm(Means.FIELDS, inputs).toProposal(ONE_RECORD, null);
    }
}
