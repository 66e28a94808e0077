package io.lazaret.core.rules;

/**
 * One thing that is wrong with a record.
 *
 * @param field a JSON pointer, which is empty for the record as a whole
 * @param message plain words that quote no payload, such as "currency is not an ISO 4217 code"
 */
public record Violation(String code, String field, String message) {}
