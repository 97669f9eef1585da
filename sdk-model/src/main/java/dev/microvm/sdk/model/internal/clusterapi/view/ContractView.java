package dev.microvm.sdk.model.internal.clusterapi.view;

import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Reads a control plane other than kubeadm's through the fields of Cluster API's contract. A provider's API version
 * does not tell which version of the contract it implements, so each field is read from whichever place has it.
 */
public record ContractView(CapiObject object) {
    /** Returns the reference to the machine template. Talos and early RKE2 keep it directly in the spec. */
    Field infrastructureRef() {
        Field spec = Field.root(object.tree()).child("spec");
        return Stream.of(
                        "machineTemplate.spec.infrastructureRef",
                        "machineTemplate.infrastructureRef",
                        "infrastructureTemplate",
                        "infrastructureRef")
                .map(spec::at)
                .filter(reference -> !reference.child("name").string().isEmpty())
                .findFirst()
                .orElseGet(() -> spec.at("machineTemplate.infrastructureRef"));
    }

    /**
     * Returns the path at which this object has a field. If both paths have a value, the longer wins, because the
     * shorter then holds another field: {@code status.conditions} can have either form.
     */
    String[] path(ApiField field) {
        String[] older = field.path(Kind.CONTROL_PLANE, Layout.V1BETA1);
        String[] newer = field.path(Kind.CONTROL_PLANE, Layout.V1BETA2);
        String[] longer = older.length > newer.length ? older : newer;
        String[] shorter = older.length > newer.length ? newer : older;
        return object.tree().at(longer) == null ? shorter : longer;
    }

    /** Tells whether the controller sets {@code observedGeneration}, which the contract does not require. */
    public boolean reportsGeneration() {
        return object.observedGeneration() > 0;
    }

    /** Tells whether the status names a version other than the wanted one. It may leave out a suffix such as +k3s1. */
    public boolean reportsOtherVersion() {
        Tree status = object.tree().tree("status");
        Optional<KubernetesVersion> wanted = KubernetesVersion.parse(object.version());
        return Stream.concat(Stream.of(status), status.trees("versions").stream())
                .flatMap(holder -> KubernetesVersion.parse(holder.string("version")).stream())
                .anyMatch(reported -> !wanted.orElse(reported).equals(reported));
    }
}
