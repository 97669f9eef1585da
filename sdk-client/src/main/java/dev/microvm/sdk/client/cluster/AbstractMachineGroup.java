package dev.microvm.sdk.client.cluster;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.immutables.value.Value;
import org.jspecify.annotations.Nullable;

/** A control plane or a pool, with its machines. */
@ValueStyle
@Value.Immutable
abstract class AbstractMachineGroup {
    /** Returns the name of the control plane or MachineDeployment. */
    public abstract String name();

    /** Returns the Kubernetes version that the machines are meant to have. */
    public abstract Optional<String> kubernetesVersion();

    /** Returns how many machines are in each state. */
    @Value.Default
    public MachineCounts counts() {
        return MachineCounts.empty();
    }

    /** Returns the machines, by name. */
    public abstract List<MachineDescription> machines();

    /** Returns the time since the group was created. */
    @Value.Default
    public Duration age() {
        return Duration.ZERO;
    }

    /** Returns everything here as a document, for any JSON library. */
    @JsonValue
    public Map<String, @Nullable Object> toTree() {
        return Tree.builder()
                .put("name", name())
                .putUnlessEmpty("kubernetesVersion", kubernetesVersion().orElse(null))
                .put("counts", counts().toTree())
                .put(
                        "machines",
                        machines().stream().map(MachineDescription::toTree).toList())
                .put("ageSeconds", age().toSeconds())
                .build();
    }
}
