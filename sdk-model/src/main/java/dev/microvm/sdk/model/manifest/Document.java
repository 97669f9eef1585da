package dev.microvm.sdk.model.manifest;

import dev.microvm.sdk.model.Resource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** One document in a {@link Manifests}: its location, and its object or the reasons why it could not be read. */
public final class Document {
    private final String file;
    private final int index;
    private final @Nullable Resource resource;
    private final ToIntFunction<String> lines;
    private final List<SyntaxError> errors;
    private final Set<String> escapedVariables;

    Document(
            String file,
            int index,
            @Nullable Resource resource,
            ToIntFunction<String> lines,
            List<SyntaxError> errors,
            Set<String> escapedVariables) {
        this.file = file;
        this.index = index;
        this.resource = resource;
        this.lines = lines;
        this.errors = List.copyOf(errors);
        this.escapedVariables = escapedVariables;
    }

    /** Returns the name of the file, or an empty string if the document came from none. */
    public String file() {
        return file;
    }

    /**
     * Returns the document's position in the file, from 0. Empty documents do not count, and each item of a list counts
     * as one.
     */
    public int index() {
        return index;
    }

    /** Returns the line where the document starts, from 1, or 0 if it was not read from text. */
    public int line() {
        return lineOf("");
    }

    /**
     * Returns the line of a field such as {@code spec.volumes[0].id}, or of its nearest parent if it is absent. In a
     * rendered template, this is the line of the template.
     */
    public int lineOf(String field) {
        return lines.applyAsInt(field);
    }

    /** Returns the object. It is absent after any error but a duplicate key, whose last value wins. */
    public Optional<Resource> resource() {
        return Optional.ofNullable(resource);
    }

    /** Returns what is wrong with the text. */
    public List<SyntaxError> errors() {
        return errors;
    }

    /**
     * Returns the names that the file writes as <code>$${NAME}</code>. A {@link Template} renders those as
     * <code>${NAME}</code> for a shell in the guest, so the validator does not report them as unsubstituted variables.
     */
    public Set<String> escapedVariables() {
        return escapedVariables;
    }

    @Override
    public String toString() {
        return (file.isEmpty() ? "document " : file + ", document ") + index;
    }
}
