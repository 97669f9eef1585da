package dev.microvm.sdk.client.cluster;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.util.Map;
import org.immutables.value.Value;
import org.jspecify.annotations.Nullable;

/** The machines that a plan replaces or deletes in one pool or in the control plane, and the reason. */
@ValueStyle
@Value.Immutable
abstract class AbstractDisruption {
    /**
     * Returns the pool, by the name that {@link ClusterHandle#scale} takes. It is {@code control-plane} for the control
     * plane, and the Machine's own name for a machine that belongs to neither.
     */
    public abstract String pool();

    /** Returns how many machines are replaced. */
    @Value.Default
    public int machinesReplaced() {
        return 0;
    }

    /** Returns how many machines are deleted without a replacement. */
    @Value.Default
    public int machinesDeleted() {
        return 0;
    }

    /** Returns the reason in readable form, such as {@code the machine profile changes}. */
    public abstract String reason();

    /** Returns one line, such as {@code general: 2 replaced, 0 deleted (the machine profile changes)}. */
    @Override
    public String toString() {
        return pool() + ": " + machinesReplaced() + " replaced, " + machinesDeleted() + " deleted (" + reason() + ")";
    }

    /** Returns this disruption as a map, which any JSON library can serialize. */
    @JsonValue
    public Map<String, @Nullable Object> toTree() {
        return Tree.builder()
                .put("pool", pool())
                .put("machinesReplaced", machinesReplaced())
                .put("machinesDeleted", machinesDeleted())
                .put("reason", reason())
                .build();
    }
}
