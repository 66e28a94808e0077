package io.lazaret.control.security;

import com.google.common.collect.ImmutableSet;

/** What can be allowed for some sources and not for others, with the roles that allow it. */
public enum Right {
    BROWSE(Role.SUPPORT, Role.APPROVER, Role.OPERATOR, Role.ADMIN),
    REPAIR(Role.APPROVER),
    REPLAY(Role.APPROVER, Role.OPERATOR),
    OPERATE(Role.OPERATOR),
    GRANT_REVEAL(Role.APPROVER, Role.ADMIN);

    private final ImmutableSet<Role> roles;

    Right(Role... roles) {
        this.roles = ImmutableSet.copyOf(roles);
    }

    boolean comesWith(Role role) {
        return roles.contains(role);
    }
}
