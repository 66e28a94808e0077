package io.lazaret.control.monitor;

import java.util.Locale;

/** The gauges of the whole installation. Each is called {@code lazaret_} and its name in lower case. */
enum Figure {
    MONITOR_UP("1 in the one process that shows these gauges"),
    STATUS("1 for the status that a source or stream has"),
    BLOCKED_SECONDS("How long a component has kept records from flowing"),
    TABLES("A source's tables by status"),
    TARGET_LAG_SECONDS("The age of the last moment up to which a target has every change"),
    TARGET_CATCH_UP_SECONDS("When a target will have caught up at its present pace; infinite while it is not gaining"),
    TARGET_IN_FLIGHT_RECORDS("Events that have passed validation and are not yet in a target"),
    WAL_LAG_BYTES("Log that the source has written and that is not yet in Kafka"),
    WAL_RETAINED_BYTES("Log that the source keeps for its slot"),
    WAL_BUDGET_BYTES("The retained log at which the slot is released"),
    WAL_TIME_TO_BUDGET_SECONDS("When the retained log will reach its budget; infinite while it does not grow"),
    SYNC_PROGRESS_RATIO("The share that has been read of a source's slowest unfinished sync"),
    SYNC_REMAINING_SECONDS("When a source's running syncs will have read everything"),
    QUARANTINE_RECORDS("Held records by the stage that failed and by status"),
    QUARANTINE_AGE_SECONDS("How long open records have been held"),
    REPLAY_RECORDS("Records of the replays that finished in the last day, by how they ended"),
    RECONCILIATION_UNEXPLAINED_ROWS("Rows whose difference had no explanation in the latest reconciliation"),
    RECONCILIATION_AGE_SECONDS("The time since the latest reconciliation ended"),
    CANARY_SECONDS("How long the latest canary took from its commit until a target showed it"),
    ALERTS("Open alerts"),
    WEBHOOK_WAITING_NOTICES("Notices that the webhook has not taken yet");

    final String description;

    Figure(String description) {
        this.description = description;
    }

    String meterName() {
        return "lazaret." + name().toLowerCase(Locale.ROOT).replace('_', '.');
    }
}
