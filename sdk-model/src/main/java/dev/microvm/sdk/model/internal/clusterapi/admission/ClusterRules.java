package dev.microvm.sdk.model.internal.clusterapi.admission;

import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.CLUSTER;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.CONTROL_PLANE;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.DEPLOYMENT;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.HEALTH_CHECK;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.MACHINE;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.MICROVM_CLUSTER;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.RESOURCE_SET;

import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import dev.microvm.sdk.model.internal.kubernetes.meta.Names;
import dev.microvm.sdk.model.internal.support.net.Cidr;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The rules for a cluster as a whole and for its add-ons. */
final class ClusterRules {
    private static final List<String> REFERENCES = List.of("spec.infrastructureRef", "spec.controlPlaneRef");

    static final List<AdmissionRule> RULES = List.of(
            new AdmissionRule(
                    "placement-required",
                    "A new MicrovmCluster has a `staticPool`.",
                    "list the hosts under spec.placement.staticPool.hosts",
                    Set.of(MICROVM_CLUSTER),
                    ClusterRules::placement),
            new AdmissionRule(
                    "name-length",
                    "The name of a Cluster or a MachineDeployment has at most 63 characters.",
                    "shorten the name, which becomes a label",
                    Set.of(CLUSTER, DEPLOYMENT),
                    ClusterRules::nameLength),
            new AdmissionRule(
                    "cidr-syntax",
                    "Pod and service ranges are CIDRs.",
                    "write an address and a prefix length, as in 10.244.0.0/16",
                    Set.of(CLUSTER),
                    ClusterRules::cidrs),
            new AdmissionRule(
                    "cluster-reference-required",
                    "A v1beta2 Cluster refers to something.",
                    "refer to the MicrovmCluster and the control plane",
                    Set.of(CLUSTER),
                    ClusterRules::anyReference),
            new AdmissionRule(
                    "cluster-reference-removed",
                    "An update keeps a Cluster's references and its topology.",
                    "put the reference back",
                    Set.of(CLUSTER),
                    ClusterRules::keptReferences),
            new AdmissionRule(
                    "reference-namespace",
                    "A v1beta1 reference stays in its object's namespace.",
                    "keep both objects in one namespace, and leave this field out",
                    Set.of(CLUSTER, MACHINE, CONTROL_PLANE, HEALTH_CHECK),
                    ClusterRules::referenceNamespaces),
            new AdmissionRule(
                    "resource-set-immutable",
                    "An update keeps a ClusterResourceSet's strategy and selector.",
                    "make a new ClusterResourceSet instead",
                    Set.of(RESOURCE_SET),
                    (request, errors) -> Stream.of("spec.strategy", "spec.clusterSelector")
                            .filter(request::changes)
                            .map(request::at)
                            .forEach(field -> errors.add(FieldError.immutable(field.path(), field.value())))));

    private ClusterRules() {}

    private static void placement(Request request, List<FieldError> errors) {
        if (!request.old().isPresent()
                && !request.at("spec.placement.staticPool").isPresent()) {
            errors.add(FieldError.forbidden(
                    FieldPath.of("spec", "placement"), "you must supply configuration for a placement option"));
        }
    }

    private static void nameLength(Request request, List<FieldError> errors) {
        Field name = request.at("metadata.name");
        String opening = "must be a valid label value" + (request.kind() == CLUSTER ? " " : ": ");
        for (String problem : Names.labelValue(name.string())) {
            errors.add(FieldError.invalid(name.path(), name.value(), opening + problem));
        }
    }

    private static void cidrs(Request request, List<FieldError> errors) {
        for (String range : List.of("pods", "services")) {
            for (Field block :
                    request.at("spec.clusterNetwork." + range + ".cidrBlocks").items()) {
                if (Cidr.parse(block.string()).isEmpty()) {
                    errors.add(
                            FieldError.invalid(block.path(), block.value(), "invalid CIDR address: " + block.string()));
                }
            }
        }
    }

    private static void anyReference(Request request, List<FieldError> errors) {
        if (request.is(Layout.V1BETA2)
                && REFERENCES.stream().map(request::at).noneMatch(Field::isPresent)
                && !request.at("spec.topology").isPresent()) {
            errors.add(FieldError.forbidden(
                    FieldPath.of("spec"),
                    "one of spec.controlPlaneRef, spec.infrastructureRef or spec.topology must be set"));
        }
    }

    private static void keptReferences(Request request, List<FieldError> errors) {
        for (String keys : REFERENCES) {
            if (request.changes(keys) && !request.at(keys).isPresent()) {
                errors.add(FieldError.forbidden(request.at(keys).path(), "cannot be removed"));
            }
        }
        Field topology = request.at("spec.topology");
        if (request.changes("spec.topology") && !topology.isPresent()) {
            errors.add(FieldError.forbidden(topology.path(), "cannot be removed from an existing Cluster"));
        }
    }

    private static void referenceNamespaces(Request request, List<FieldError> errors) {
        for (Field reference : request.references()) {
            String namespace = reference.child("namespace").string();
            if (!namespace.isEmpty()
                    && !namespace.equals(request.at("metadata.namespace").string())) {
                FieldPath path =
                        request.kind() == CONTROL_PLANE ? ControlPlaneRules.TEMPLATE_AS_NAMED : reference.path();
                errors.add(FieldError.invalid(path.child("namespace"), namespace, "must match metadata.namespace"));
            }
        }
    }
}
