package dev.microvm.sdk.client.cluster;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.util.List;
import java.util.Map;
import org.immutables.value.Value;
import org.jspecify.annotations.Nullable;

/** One write to one object. It names the fields that change, and never their values, which may be secret. */
@ValueStyle
@Value.Immutable
abstract class AbstractChange {
    /** Returns what happens to the object. */
    public abstract ChangeAction action();

    /** Returns the object's kind. */
    public abstract String kind();

    /** Returns the object's name. */
    public abstract String name();

    /** Returns the paths that an update changes, such as {@code spec.replicas}. A list counts as one field. */
    public abstract List<String> fields();

    /** Returns one line, such as {@code update MachineDeployment lab-general: spec.replicas}. */
    @Override
    public String toString() {
        return action() + " " + kind() + " " + name() + (fields().isEmpty() ? "" : ": " + String.join(", ", fields()));
    }

    /** Returns this change as nested maps and lists, which any JSON library can serialize. */
    @JsonValue
    public Map<String, @Nullable Object> toTree() {
        return Tree.builder()
                .put("action", action().value())
                .put("kind", kind())
                .put("name", name())
                .put("fields", fields())
                .build();
    }
}
