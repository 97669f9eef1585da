package dev.microvm.sdk.model.blueprint;

import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import dev.microvm.sdk.model.manifest.Manifests;
import java.util.List;
import org.immutables.value.Value;

/**
 * A blueprint derived from a cluster's existing objects, whichever tool made them. Applying it replaces no machine.
 *
 * <p>Anything for which a blueprint has no typed field becomes a patch or an extra object. Credentials appear as the
 * names of their Secrets.
 */
@Value.Immutable
@ValueStyle
abstract class AbstractBlueprintImport {

    /**
     * Imports the objects of one cluster, as they were written or as a server returns them.
     *
     * @throws InvalidException unless they hold exactly one Cluster with its MicrovmCluster, its KubeadmControlPlane and
     *     the control plane's template
     */
    public static BlueprintImport of(Manifests manifests) {
        return new Importer(manifests).run();
    }

    /** Returns the blueprint. */
    public abstract ClusterBlueprint blueprint();

    /** Returns a sentence for each thing that the blueprint leaves out or cannot express. */
    public abstract List<String> warnings();
}
