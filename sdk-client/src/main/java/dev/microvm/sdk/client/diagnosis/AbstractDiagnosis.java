package dev.microvm.sdk.client.diagnosis;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.immutables.value.Value;
import org.jspecify.annotations.Nullable;

/** What is blocking a cluster at one moment. A healthy cluster has no causes. */
@Value.Immutable(singleton = true)
@ValueStyle
abstract class AbstractDiagnosis {
    /** Returns the causes in the order to deal with them. Later ones often follow from earlier ones. */
    public abstract List<Cause> causes();

    /** Returns what the caller was not allowed to read. Causes in those objects may have been missed. */
    public abstract List<String> notChecked();

    /** Tells whether there are no causes at all, including those that are only waits. */
    public boolean healthy() {
        return causes().isEmpty();
    }

    /** Tells whether any cause needs someone to act. */
    public boolean stuck() {
        return causes().stream().anyMatch(Cause::stuck);
    }

    /** Returns this diagnosis as nested maps and lists, which any JSON library can serialize. */
    @JsonValue
    public Map<String, @Nullable Object> toTree() {
        return Tree.of(
                "stuck", stuck(), "causes", causes().stream().map(Cause::toTree).toList(), "notChecked", notChecked());
    }

    /** Returns each cause, then what was not checked. */
    @Override
    public String toString() {
        return (healthy()
                        ? "Nothing is wrong."
                        : causes().stream().map(Cause::toString).collect(Collectors.joining("\n")))
                + (notChecked().isEmpty() ? "" : "\nNot allowed to check: " + String.join("; ", notChecked()));
    }
}
