package dev.microvm.sdk.generator;

import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A type with the modifiers that follow it.
 *
 * @param settings the modifiers that have a value: {@code min}, {@code max}, {@code default}, {@code keys} and
 *     {@code pattern}
 */
record Use(Type type, Set<String> flags, Map<String, String> settings) {
    static final Set<String> FLAGS = Set.of("required", "atomic", "secret", "unchecked", "emptyMatters");
    static final Set<String> SETTINGS = Set.of("default", "keys", "pattern");

    boolean is(String flag) {
        return flags.contains(flag);
    }

    Optional<String> setting(String name) {
        return Optional.ofNullable(settings.get(name));
    }
}
