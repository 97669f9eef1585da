package dev.microvm.sdk.client.cluster;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.immutables.value.Value;
import org.jspecify.annotations.Nullable;

/** One machine of a cluster. */
@ValueStyle
@Value.Immutable
abstract class AbstractMachineDescription {
    /** Returns the name of the Machine object. */
    public abstract String name();

    /**
     * Returns the Machine's phase in Cluster API, such as {@code Running}. It is {@code Failed} if the microVM has
     * failed, even if the Machine does not report that.
     */
    public abstract String phase();

    /** Tells whether the machine has a Node that is Ready. */
    @Value.Default
    public boolean ready() {
        return false;
    }

    /** Returns the Kubernetes version that the machine was made for. */
    public abstract Optional<String> kubernetesVersion();

    /** Returns the endpoint of the host, once one is chosen. */
    public abstract Optional<String> host();

    /** Returns the uid under which the host knows the microVM, once there is one. */
    public abstract Optional<String> microvmUid();

    /** Returns the name of the Node, from when it joins until it is deleted. */
    public abstract Optional<String> nodeName();

    /** Returns the time since the Machine was created. */
    @Value.Default
    public Duration age() {
        return Duration.ZERO;
    }

    /** Returns this description as a map, which any JSON library can serialize. */
    @JsonValue
    public Map<String, @Nullable Object> toTree() {
        return Tree.builder()
                .put("name", name())
                .put("phase", phase())
                .put("ready", ready())
                .putUnlessEmpty("kubernetesVersion", kubernetesVersion().orElse(null))
                .putUnlessEmpty("host", host().orElse(null))
                .putUnlessEmpty("microvmUid", microvmUid().orElse(null))
                .putUnlessEmpty("nodeName", nodeName().orElse(null))
                .put("ageSeconds", age().toSeconds())
                .build();
    }
}
