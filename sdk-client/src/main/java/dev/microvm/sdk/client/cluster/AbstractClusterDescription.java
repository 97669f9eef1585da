package dev.microvm.sdk.client.cluster;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.immutables.value.Value;
import org.jspecify.annotations.Nullable;

/** A snapshot of a cluster that lists each of its machines. */
@ValueStyle
@Value.Immutable
abstract class AbstractClusterDescription {
    /** Returns the phase and the counts. */
    public abstract ClusterStatus status();

    /** Returns the host and port of the cluster's own API server. */
    public abstract Optional<String> controlPlaneEndpoint();

    /** Returns the name of the MicrovmCluster, if it exists. */
    public abstract Optional<String> infrastructure();

    /** Returns the control plane, if it exists. */
    public abstract Optional<MachineGroup> controlPlane();

    /** Returns the kind of the control plane, which is {@code KubeadmControlPlane} unless the Cluster names another. */
    @Value.Default
    public String controlPlaneKind() {
        return "KubeadmControlPlane";
    }

    /** Returns the pools, sorted by name. */
    public abstract List<MachineGroup> pools();

    /**
     * Returns the machines that belong to neither the control plane nor a pool, because they were created by hand or
     * have outlived their owner.
     */
    public abstract List<MachineDescription> otherMachines();

    /** Returns the time since the Cluster was created. */
    @Value.Default
    public Duration age() {
        return Duration.ZERO;
    }

    /** Returns every machine, those of the control plane first. */
    public List<MachineDescription> machines() {
        Stream<MachineGroup> groups = Stream.concat(controlPlane().stream(), pools().stream());
        return Stream.concat(groups.flatMap(group -> group.machines().stream()), otherMachines().stream())
                .toList();
    }

    /** Returns a tree like that of {@code clusterctl describe cluster}, with a line for each machine. */
    @Override
    public String toString() {
        return DescriptionTree.print(this);
    }

    /** Returns this description as nested maps and lists, which any JSON library can serialize. */
    @JsonValue
    public Map<String, @Nullable Object> toTree() {
        return Tree.builder()
                .put("status", status().toTree())
                .putUnlessEmpty("controlPlaneEndpoint", controlPlaneEndpoint().orElse(null))
                .putUnlessEmpty("infrastructure", infrastructure().orElse(null))
                .put("controlPlaneKind", controlPlaneKind())
                .putUnlessEmpty(
                        "controlPlane", controlPlane().map(MachineGroup::toTree).orElse(null))
                .put("pools", pools().stream().map(MachineGroup::toTree).toList())
                .put(
                        "otherMachines",
                        otherMachines().stream().map(MachineDescription::toTree).toList())
                .put("ageSeconds", age().toSeconds())
                .build();
    }
}
