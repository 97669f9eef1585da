package dev.microvm.sdk.client.cluster;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.immutables.value.Value;
import org.jspecify.annotations.Nullable;

/**
 * A summary of a cluster's state at one moment. It holds no timestamps, so two statuses are equal if nothing changed
 * between them.
 */
@ValueStyle
@Value.Immutable
abstract class AbstractClusterStatus {
    /** Returns the cluster's namespace. */
    public abstract String namespace();

    /** Returns the cluster's name. */
    public abstract String name();

    /** Returns what the cluster is doing. */
    public abstract ClusterPhase phase();

    /** Returns the desired Kubernetes version of the control plane, if there is one. */
    public abstract Optional<String> kubernetesVersion();

    /** Tells whether the cluster is paused, so that the controllers do not reconcile it. */
    @Value.Default
    public boolean paused() {
        return false;
    }

    /** Returns the machine counts of the control plane. */
    @Value.Default
    public MachineCounts controlPlane() {
        return MachineCounts.empty();
    }

    /** Returns the counts of all other machines, in a pool or not. */
    @Value.Default
    public MachineCounts workers() {
        return MachineCounts.empty();
    }

    /** Returns the counts of each pool, by the name that {@link ClusterHandle#scale} takes. */
    public abstract Map<String, MachineCounts> pools();

    /** Returns a readable line for each change that an apply or upgrade has deferred to a later step. */
    public abstract List<String> pendingSteps();

    /** Tells whether every requested change is complete, which means that the phase is {@link ClusterPhase#RUNNING}. */
    public boolean settled() {
        return phase().equals(ClusterPhase.RUNNING);
    }

    /** Tells whether the cluster has settled, its API server answers, and every Node is Ready. */
    public boolean ready() {
        return settled()
                && controlPlane().ready() == controlPlane().current()
                && workers().ready() == workers().current();
    }

    /**
     * Returns this status as nested maps and lists, which any JSON library can serialize. It includes derived keys such
     * as {@code settled}.
     */
    @JsonValue
    public Map<String, @Nullable Object> toTree() {
        Tree.Builder pools = Tree.builder();
        pools().forEach((name, counts) -> pools.put(name, counts.toTree()));
        return Tree.builder()
                .put("namespace", namespace())
                .put("name", name())
                .put("phase", phase().value())
                .put("settled", settled())
                .put("ready", ready())
                .put("paused", paused())
                .putUnlessEmpty("kubernetesVersion", kubernetesVersion().orElse(null))
                .put("controlPlane", controlPlane().toTree())
                .put("workers", workers().toTree())
                .put("pools", pools.build())
                .put("pendingSteps", pendingSteps())
                .build();
    }

    /** Returns {@code toTree()} as one line of JSON. */
    public String toJson() {
        return Json.toText(toTree());
    }

    /** Returns one line, such as {@code Provisioning: control plane 1/3 running, workers 0/5 running}. */
    @Override
    public String toString() {
        String head = phase() + (paused() ? " (paused)" : "");
        return phase().equals(ClusterPhase.ABSENT)
                ? head
                : head + ": control plane " + wordsFor(controlPlane()) + ", workers " + wordsFor(workers());
    }

    private String wordsFor(MachineCounts counts) {
        if (phase().equals(ClusterPhase.DELETING)) {
            return counts.current() + " left";
        }
        List<String> notes = new ArrayList<>();
        if (phase().equals(ClusterPhase.UPGRADING)) {
            notes.add(counts.runningUpToDate() + " up to date");
        }
        if (counts.ready() < counts.running()) {
            notes.add(counts.ready() + " ready");
        }
        if (counts.failed() > 0) {
            notes.add(counts.failed() + " failed");
        }
        return counts.running() + "/" + counts.desired() + " running"
                + (notes.isEmpty() ? "" : " (" + String.join(", ", notes) + ")");
    }
}
