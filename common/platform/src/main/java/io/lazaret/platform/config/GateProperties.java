package io.lazaret.platform.config;

import org.springframework.boot.context.properties.bind.DefaultValue;

/** The quality gates. */
public record GateProperties(@DefaultValue("true") boolean defaults) {}
