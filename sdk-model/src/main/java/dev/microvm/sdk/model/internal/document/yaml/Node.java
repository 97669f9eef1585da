package dev.microvm.sdk.model.internal.document.yaml;

import org.jspecify.annotations.Nullable;

/**
 * A value that has been read, with what a copy of it costs.
 *
 * @param values how many values it holds, itself included
 * @param height how many levels it has below itself
 */
record Node(@Nullable Object value, Lines lines, long values, long characters, int height) {}
