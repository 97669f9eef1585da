package dev.microvm.sdk.client.cluster;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.immutables.value.Value;
import org.jspecify.annotations.Nullable;

/** One step of an apply or an upgrade: what it changes, and what it must leave for later. */
@ValueStyle
@Value.Immutable(singleton = true)
abstract class AbstractPlan {
    /** Returns the writes of this step, in order. */
    public abstract List<Change> changes();

    /** Returns the writes that are not safe yet, such as a pool's new version while the control plane upgrades. */
    public abstract List<Change> laterChanges();

    /**
     * Returns the machines that this step and the later ones take, for each pool that loses any. Machines that an
     * earlier change is still replacing count only where this plan would replace them too.
     */
    public abstract List<Disruption> disruptions();

    /** Returns how many machines go and get a successor, over all steps and pools. */
    public int machinesReplaced() {
        return disruptions().stream().mapToInt(Disruption::machinesReplaced).sum();
    }

    /** Returns how many machines go and get no successor, over all steps and pools. */
    public int machinesDeleted() {
        return disruptions().stream().mapToInt(Disruption::machinesDeleted).sum();
    }

    /** Returns what validation and the server warn of. */
    public abstract List<String> warnings();

    /** Tells whether this step leaves changes for a later one. If not, machines may still be on their way. */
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

    /** Returns everything here as a document, for any JSON library. */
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
