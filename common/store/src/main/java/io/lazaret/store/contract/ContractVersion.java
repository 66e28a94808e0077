package io.lazaret.store.contract;

import java.time.Instant;

/** One text that a contract has had. */
public record ContractVersion(int version, String name, String file, String text, Instant createdAt) {}
