package dev.microvm.sdk.client.cluster;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.util.Map;
import org.immutables.value.Value;
import org.jspecify.annotations.Nullable;

/** How many machines of a control plane or of pools are in each state. A count is 0 unless it is set. */
@ValueStyle
@Value.Immutable(singleton = true)
abstract class AbstractMachineCounts {
    /** Returns the desired number of machines. */
    @Value.Default
    public int desired() {
        return 0;
    }

    /** Returns how many machines exist, in any state. */
    @Value.Default
    public int current() {
        return 0;
    }

    /** Returns how many machines have a Node and are not being deleted. */
    @Value.Default
    public int running() {
        return 0;
    }

    /** Returns how many running machines have a Ready Node. It is 0 while the cluster's API server is unreachable. */
    @Value.Default
    public int ready() {
        return 0;
    }

    /** Returns how many machines are neither due to be replaced nor being deleted, whether or not they run yet. */
    @Value.Default
    public int upToDate() {
        return 0;
    }

    /**
     * Returns how many machines are both running and up to date. Unless it is set, it is the lower of those two counts.
     */
    @Value.Default
    public int runningUpToDate() {
        return Math.min(running(), upToDate());
    }

    /** Returns how many machines have failed and are not being deleted. */
    @Value.Default
    public int failed() {
        return 0;
    }

    /** Returns these counts as a map, which any JSON library can serialize. */
    @JsonValue
    public Map<String, @Nullable Object> toTree() {
        return Tree.builder()
                .put("desired", desired())
                .put("current", current())
                .put("running", running())
                .put("ready", ready())
                .put("upToDate", upToDate())
                .put("runningUpToDate", runningUpToDate())
                .put("failed", failed())
                .build();
    }
}
