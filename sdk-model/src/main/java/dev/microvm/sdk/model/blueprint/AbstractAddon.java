package dev.microvm.sdk.model.blueprint;

import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import dev.microvm.sdk.model.manifest.Manifests;
import org.immutables.value.Value;

/** Manifests that Cluster API applies inside the new cluster, and again whenever they change. */
@Value.Immutable
@ValueStyle
abstract class AbstractAddon {
    /**
     * Returns an add-on of these objects.
     *
     * @throws InvalidException if one of them could not be read
     */
    public static Addon of(String name, Manifests manifests) {
        return Addon.builder().name(name).yaml(manifests.toYaml()).build();
    }

    /** Returns the name, unique within the cluster. */
    public abstract String name();

    /** Returns the documents. They are stored in a ConfigMap, or in a Secret if one of them is a Secret. */
    @Value.Redacted
    public abstract String yaml();
}
