package io.lazaret.platform.config;

/** What a gate does when it trips. Each also raises an alert. */
public enum GateAction {
    ALERT,
    /** The source's records wait in its raw topic. */
    PAUSE,
    /** The records of every source and stream wait. */
    FREEZE,
    /** The new contract version that is to blame gives way to the one before. Without one, the source is paused. */
    ROLLBACK
}
