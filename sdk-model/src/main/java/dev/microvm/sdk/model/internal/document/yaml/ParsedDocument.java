package dev.microvm.sdk.model.internal.document.yaml;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One document of a file.
 *
 * @param index its place in the file, from 0, not counting empty documents
 * @param lastLine the last line that belongs to it
 * @param value null if it could not be read; after a duplicate key it is there, and the last value has won
 */
public record ParsedDocument(
        int index, int lastLine, @Nullable Object value, Lines lines, List<SyntaxProblem> problems) {}
