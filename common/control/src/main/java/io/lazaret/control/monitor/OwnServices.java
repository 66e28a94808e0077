package io.lazaret.control.monitor;

import java.util.List;

/** The services that this process runs, by the names that {@code --only} takes. */
public record OwnServices(List<String> names) {}
