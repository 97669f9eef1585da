package dev.microvm.sdk.generator;

import java.util.Set;

/** One field of a shape. */
record Field(String name, Use use, String about) {
    private static final Set<String> PLAIN_OBJECTS = Set.of("metadata", "spec", "status");

    /** Tells whether the model gives an empty value where the field is absent, and not an {@code Optional}. */
    boolean isPlain() {
        if (use.type() instanceof Type.Shape) {
            return PLAIN_OBJECTS.contains(name);
        }
        return use.type() instanceof Type.MapOf || (use.type() instanceof Type.ListOf && !use.is("emptyMatters"));
    }
}
