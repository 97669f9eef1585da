package dev.microvm.sdk.model.internal.clusterapi.admission;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.kubernetes.schema.Schema;
import java.util.Set;

/**
 * Facts about a webhook's Go structs that the schemas do not give. A field is listed by its name, or as {@code
 * parent.name} where the name alone would be ambiguous. The parent of a spec's own fields is the kind.
 */
final class GoFields {
    private static final Set<String> DURATIONS = names("""
            nodeDrainTimeout nodeVolumeDetachTimeout nodeDeletionTimeout nodeStartupTimeout timeout retryPeriod
            minHealthyPeriod timeoutForControlPlane ttl""");

    /** The optional fields of v1beta1 that are structs, which Go writes even when they are empty. */
    private static final Set<String> STRUCTS = names("""
            spec metadata template controlPlaneEndpoint topology.controlPlane nodeRegistration localAPIEndpoint etcd
            networking apiServer controllerManager scheduler dns discovery""");

    /** The optional strings and booleans of v1beta1 that are pointers, and so keep their zero value. */
    private static final Set<String> OLD_POINTERS = names("""
            version providerID failureDomain dataSecretName rollingUpdate.deletePolicy unhealthyRange gecos groups
            homeDir shell passwd primaryGroup sudo tableType partition replaceFS imagePullSerial inactive lockPassword
            enable enabled overwrite optional""");

    /** The strings of v1beta2 that are pointers. All of its booleans are pointers too. */
    private static final Set<String> NEW_POINTERS = names("dataSecretName extraArgs.value kubeletExtraArgs.value");

    /** The optional numbers that are not pointers, and so are omitted when they are zero. */
    private static final Set<String> OLD_PLAIN_NUMBERS = names("bindPort MachineSet.minReadySeconds");

    private static final Set<String> NEW_PLAIN_NUMBERS = names("""
            bindPort port apiServerPort certificateValidityPeriodDays caCertificateValidityPeriodDays
            certificatesExpiryDays percentage""");

    /** The objects that are Kubernetes' own types, whose required fields Go writes in v1beta2 too. */
    private static final Set<String> CORE_TYPES = names("""
            extraEnvs configMapKeyRef secretKeyRef fieldRef resourceFieldRef fileKeyRef matchExpressions taints""");

    /** The fields that a schema requires although Go leaves them out when they are missing or empty. */
    private static final Set<String> NEVER_FILLED =
            names("bootstrapTokens.token sshPublicKeys.user sshPublicKeys.authorizedKeys");

    private GoFields() {}

    static boolean isDuration(String name) {
        return DURATIONS.contains(name);
    }

    /** Tells whether Go writes a field that was not sent, with its type's zero value. */
    static boolean isAlwaysWritten(Layout layout, String parent, String name, Schema owner) {
        if (owner.required().contains(name)) {
            // A Machine's taints, unlike a Node's, are Cluster API's own type.
            boolean core = CORE_TYPES.contains(parent) && owner.property("propagation") == null;
            return (layout == Layout.V1BETA1 || core) && !has(NEVER_FILLED, parent, name);
        }
        // Durations and quantities are structs in Go.
        if (name.equals("retryPeriod") || name.equals("divisor")) {
            return true;
        }
        return layout == Layout.V1BETA1
                && has(STRUCTS, parent, name)
                && requireNonNull(owner.property(name)).type().equals("object");
    }

    /** Tells whether Go keeps an empty value that was sent for an optional field. */
    static boolean keepsEmpty(Layout layout, String parent, String name, Schema field) {
        boolean old = layout == Layout.V1BETA1;
        return switch (field.type()) {
            case "string" -> has(old ? OLD_POINTERS : NEW_POINTERS, parent, name);
            case "boolean" -> !old || OLD_POINTERS.contains(name);
            case "integer" -> !has(old ? OLD_PLAIN_NUMBERS : NEW_PLAIN_NUMBERS, parent, name);
            case "array" -> parent.equals("nodeRegistration") && name.equals("taints");
            case "object" ->
                !field.isOpenMap() && (old || (parent.equals("joinConfiguration") && name.equals("controlPlane")));
            default -> true;
        };
    }

    private static boolean has(Set<String> names, String parent, String name) {
        return names.contains(name) || names.contains(parent + "." + name);
    }

    private static Set<String> names(String text) {
        return Set.of(text.split("\\s+", -1));
    }
}
