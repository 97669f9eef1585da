package dev.microvm.sdk.model.internal.clusterapi.admission;

import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.CLUSTER;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.CONFIG;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.CONFIG_TEMPLATE;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.CONTROL_PLANE;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.DEPLOYMENT;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.MACHINE;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.MACHINE_SET;

import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import java.util.List;
import java.util.Set;

/** Rejects fields that need a Cluster API feature gate that is off by default. */
final class FeatureGates {
    static final AdmissionRule RULE = new AdmissionRule(
            "feature-gate",
            "Nothing needs a feature that is off by default: a topology, Ignition or a Machine's taints.",
            "check that the management cluster has it switched on",
            Set.of(CLUSTER, CONTROL_PLANE, CONFIG, CONFIG_TEMPLATE, DEPLOYMENT, MACHINE_SET, MACHINE),
            FeatureGates::check);

    private FeatureGates() {}

    private static void check(Request request, List<FieldError> errors) {
        Field topology = request.at("spec.topology");
        if (topology.isPresent()) {
            errors.add(FieldError.forbidden(
                    topology.path(), "can be set only if the ClusterTopology feature flag is enabled"));
        }
        Field kubeadm = KubeadmField.SPEC.in(request.object());
        String needsIgnition = "can be set only if the KubeadmBootstrapFormatIgnition feature gate is enabled";
        if (kubeadm.child("format").string().equals("ignition")) {
            errors.add(FieldError.forbidden(kubeadm.path().child("format"), needsIgnition));
        }
        if (kubeadm.child("ignition").isPresent()) {
            errors.add(FieldError.forbidden(kubeadm.path().child("ignition"), needsIgnition));
        }
        Field taints = TemplateRules.taints(request);
        if (!taints.items().isEmpty()) {
            errors.add(FieldError.forbidden(
                    taints.path(),
                    "taints are not allowed to be set when the feature gate MachineTaintPropagation is disabled"));
        }
    }
}
