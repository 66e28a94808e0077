package io.lazaret.platform.config;

import org.springframework.boot.context.properties.bind.DefaultValue;

/** How repairs are approved. A team of one turns the second approver off. */
public record RepairProperties(@DefaultValue("true") boolean secondApprover) {}
