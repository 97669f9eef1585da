package dev.microvm.sdk.client.diagnosis;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.immutables.value.Value;
import org.jspecify.annotations.Nullable;

/** What holds a cluster up at one moment. A healthy cluster has no causes. */
@Value.Immutable(singleton = true)
@ValueStyle
abstract class AbstractDiagnosis {
    /** Returns the causes, the one to deal with first at the front. Later ones often follow from earlier ones. */
    public abstract List<Cause> causes();

    /** Returns what the caller was not allowed to look at. A cause may hide there. */
    public abstract List<String> notChecked();

    /** Tells whether nothing was found, not even a wait. */
    public boolean healthy() {
        return causes().isEmpty();
    }

    /** Tells whether any cause needs someone to act. */
    public boolean stuck() {
        return causes().stream().anyMatch(Cause::stuck);
    }

    /** Returns everything here as a document, for any JSON library. */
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
