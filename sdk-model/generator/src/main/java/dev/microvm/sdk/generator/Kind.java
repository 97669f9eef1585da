package dev.microvm.sdk.generator;

import java.util.List;
import java.util.Locale;

/** A shape that the API server serves. */
record Kind(
        Type.Shape shape,
        String group,
        List<String> shortNames,
        List<String> categories,
        boolean scales,
        List<String> columns) {
    String name() {
        return shape.name().simpleName();
    }

    String singular() {
        return name().toLowerCase(Locale.ROOT);
    }

    String plural() {
        return singular() + "s";
    }
}
