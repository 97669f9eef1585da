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

/** A cluster at one moment, in brief. It holds no times, so two are equal when nothing has changed between them. */
@ValueStyle
@Value.Immutable
abstract class AbstractClusterStatus {
    /** Returns the cluster's namespace. */
    public abstract String namespace();

    /** Returns the cluster's name. */
    public abstract String name();

    /** Returns what the cluster is doing. */
    public abstract ClusterPhase phase();

    /** Returns the version that the control plane is meant to have, if there is one. */
    public abstract Optional<String> kubernetesVersion();

    /** Tells whether the controllers have been told to leave the cluster alone. */
    @Value.Default
    public boolean paused() {
        return false;
    }

    /** Returns the counts of the control plane. */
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

    /** Returns, in words, the changes that an apply or upgrade has left for a later step. */
    public abstract List<String> pendingSteps();

    /** Tells whether all that was asked is done: the phase is {@link ClusterPhase#RUNNING}. */
    public boolean settled() {
        return phase().equals(ClusterPhase.RUNNING);
    }

    /** Tells whether the cluster has settled, its API server answers, and every Node is Ready. */
    public boolean ready() {
        return settled()
                && controlPlane().ready() == controlPlane().current()
                && workers().ready() == workers().current();
    }

    /** Returns everything here as a document of maps and lists, with keys such as {@code settled}, for any JSON library. */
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
