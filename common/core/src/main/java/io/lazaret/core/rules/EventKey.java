package io.lazaret.core.rules;

/** What an event calls itself. The version is 0 where it names none. */
public record EventKey(String id, long version) {
    /** The id is payload, and so stays out of log lines. */
    @Override
    public String toString() {
        return "EventKey[version " + version + "]";
    }
}
