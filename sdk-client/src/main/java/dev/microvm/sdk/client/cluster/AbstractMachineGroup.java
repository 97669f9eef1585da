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

    /** Returns the desired Kubernetes version of the machines. */
    public abstract Optional<String> kubernetesVersion();

    /** Returns how many machines are in each state. */
    @Value.Default
    public MachineCounts counts() {
        return MachineCounts.empty();
    }

    /** Returns the machines, sorted by name. */
    public abstract List<MachineDescription> machines();

    /** Returns the time since the group was created. */
    @Value.Default
    public Duration age() {
        return Duration.ZERO;
    }

    /** Returns this group as nested maps and lists, which any JSON library can serialize. */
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
