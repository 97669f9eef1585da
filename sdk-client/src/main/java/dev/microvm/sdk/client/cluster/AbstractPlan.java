package dev.microvm.sdk.client.cluster;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.immutables.value.Value;
import org.jspecify.annotations.Nullable;

/** One step of an apply or an upgrade: what it changes, and what it must defer to a later step. */
@ValueStyle
@Value.Immutable(singleton = true)
abstract class AbstractPlan {
    /** Returns the writes of this step, in order. */
    public abstract List<Change> changes();

    /** Returns the writes that are not safe yet, such as a pool's new version while the control plane upgrades. */
    public abstract List<Change> laterChanges();

    /**
     * Returns the machines that this step and later steps replace or delete, with one entry for each affected pool.
     * Machines that an earlier change is still replacing are counted only if this plan would replace them too.
     */
    public abstract List<Disruption> disruptions();

    /** Returns how many machines are replaced, over all steps and pools. */
    public int machinesReplaced() {
        return disruptions().stream().mapToInt(Disruption::machinesReplaced).sum();
    }

    /** Returns how many machines are deleted without a replacement, over all steps and pools. */
    public int machinesDeleted() {
        return disruptions().stream().mapToInt(Disruption::machinesDeleted).sum();
    }

    /** Returns the warnings from validation and from the server. */
    public abstract List<String> warnings();

    /** Tells whether this step defers changes to a later one. Even if it does not, machines may still be starting. */
    public boolean hasMoreSteps() {
        return !laterChanges().isEmpty();
    }

    /** Returns a line for each change, disruption and warning. */
    @Override
    public String toString() {
        List<String> lines = new ArrayList<>();
        changes().forEach(change -> lines.add(change.toString()));
        laterChanges().forEach(change -> lines.add("later: " + change));
        if (lines.isEmpty()) {
            lines.add("no changes");
        }
        disruptions().forEach(disruption -> lines.add("machines of " + disruption));
        warnings().forEach(warning -> lines.add("warning: " + warning));
        return String.join("\n", lines);
    }

    /** Returns this plan as nested maps and lists, which any JSON library can serialize. */
    @JsonValue
    public Map<String, @Nullable Object> toTree() {
        return Tree.builder()
                .put("changes", changes().stream().map(Change::toTree).toList())
                .put("laterChanges", laterChanges().stream().map(Change::toTree).toList())
                .put(
                        "disruptions",
                        disruptions().stream().map(Disruption::toTree).toList())
                .put("machinesReplaced", machinesReplaced())
                .put("machinesDeleted", machinesDeleted())
                .put("warnings", warnings())
                .build();
    }
}
