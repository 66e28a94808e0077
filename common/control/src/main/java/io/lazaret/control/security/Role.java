package io.lazaret.control.security;

import java.util.Locale;

/** What a user is trusted with. Every role browses masked records, and none includes another. */
public enum Role {
    SUPPORT,
    APPROVER,
    OPERATOR,
    ADMIN,
    /** A permission beside the roles, and the only one that shows raw values. It does not browse. */
    RAW_ARCHIVE;

    /** The role as it is written in the configuration and on screen. */
    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
