package io.lazaret.core.schema;

/**
 * One column of a table shape.
 *
 * @param sourceType the type as the source declares it, such as {@code public.price}
 * @param type the nearest type that every PostgreSQL has and that keeps the text, as {@code format_type} spells it:
 *     the base type of a domain, and {@code text} or {@code text[]} for enums, composites and extension types
 */
public record Column(String name, String sourceType, String type, boolean nullable) {}
