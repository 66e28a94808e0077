package io.lazaret.control.security;

import io.lazaret.core.schema.Glob;

/** A role for the sources and streams that match a glob, written as {@code approver:shop*}. */
public record LimitedRole(Role role, Glob sources) {
    public String word() {
        return role.word() + ":" + sources;
    }
}
