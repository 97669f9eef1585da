package dev.microvm.sdk.model.internal.clusterapi.admission;

import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.CONTROL_PLANE;

import dev.microvm.sdk.model.internal.clusterapi.view.GroupField;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.clusterapi.view.MachineField;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import dev.microvm.sdk.model.internal.kubernetes.meta.GoText;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/** The rules for a KubeadmControlPlane, new or changed. */
final class ControlPlaneRules {
    /** The path that the webhook reports for the machine template reference. It differs from the field's real path. */
    static final FieldPath TEMPLATE_AS_NAMED = FieldPath.of("spec", "machineTemplate", "infrastructure");

    static final String CONFIGURATION = "spec.kubeadmConfigSpec.clusterConfiguration.";
    private static final String STACKED = "cannot be an even number when etcd is stacked";

    static final List<AdmissionRule> RULES = List.of(
            rule(
                    "control-plane-replicas",
                    "A control plane has at least one replica, and an odd number unless etcd is external.",
                    "use 1, 3 or 5",
                    ControlPlaneRules::replicas),
            rule(
                    "control-plane-template",
                    "A control plane's reference to its machine template is complete.",
                    "name the MicrovmMachineTemplate in full",
                    ControlPlaneRules::templateReference),
            rule(
                    "control-plane-surge",
                    "A control plane's `maxSurge` is 1, or 0 with at least three replicas.",
                    "set maxSurge to 1",
                    ControlPlaneRules::surge),
            rule(
                    "certificate-periods",
                    "Certificates last no longer than their CA, and machines are replaced at least 7 days before they run out.",
                    "choose periods that fit inside each other",
                    ControlPlaneRules::certificates),
            rule(
                    "image-tag-syntax",
                    "The tags of etcd and CoreDNS are well formed, and that of CoreDNS is a version.",
                    "write it as in v1.12.1",
                    ControlPlaneRules::imageTags),
            rule("etcd-two-places", "etcd is local or external, not both.", "keep only one", ControlPlaneRules::etcd),
            rule(
                    "kubeadm-timeouts-differ",
                    "A v1beta2 control plane waits equally long for its components in `init` and in `join`.",
                    "set both, or neither",
                    ControlPlaneRules::timeouts));

    private ControlPlaneRules() {}

    static Optional<String> refusalOfScale(Request request, long replicas) {
        if (replicas == 0) {
            return Optional.of(
                    request.is(Layout.V1BETA1) ? "replicas cannot be 0" : "replicas should be greater than zero");
        }
        return breaksQuorum(request, replicas) ? Optional.of("replicas " + STACKED) : Optional.empty();
    }

    private static AdmissionRule rule(
            String id, String summary, String advice, BiConsumer<Request, List<FieldError>> check) {
        return new AdmissionRule(id, summary, advice, Set.of(CONTROL_PLANE), check);
    }

    private static boolean breaksQuorum(Request request, long replicas) {
        return replicas % 2 == 0 && !request.at(CONFIGURATION + "etcd.external").isPresent();
    }

    private static void replicas(Request request, List<FieldError> errors) {
        Field replicas = request.at("spec.replicas");
        if (replicas.integerOr(1) <= 0) {
            errors.add(FieldError.forbidden(replicas.path(), "cannot be less than or equal to 0"));
        }
        if (breaksQuorum(request, replicas.integerOr(1))) {
            errors.add(FieldError.forbidden(replicas.path(), STACKED));
        }
    }

    private static void templateReference(Request request, List<FieldError> errors) {
        Field reference = MachineField.INFRASTRUCTURE_REF.in(request.object());
        for (String key : List.of(request.layout().groupKey(), "kind", "name")) {
            if (reference.child(key).string().isEmpty()) {
                errors.add(FieldError.invalid(TEMPLATE_AS_NAMED.child(key), "", "cannot be empty"));
            }
        }
    }

    private static void surge(Request request, List<FieldError> errors) {
        Field rollingUpdate = GroupField.STRATEGY.in(request.object()).child("rollingUpdate");
        Field maxSurge = rollingUpdate.child("maxSurge");
        // Go reads any non-numeric text, including a percentage, as 0.
        long surge = maxSurge.string().matches("[-+]?\\d{1,18}")
                ? Long.parseLong(maxSurge.string())
                : maxSurge.integerOr(maxSurge.isPresent() ? 0 : 1);
        if (surge == 0 && request.at("spec.replicas").integerOr(1) < 3) {
            errors.add(FieldError.required(
                    rollingUpdate.path(),
                    "when KubeadmControlPlane is configured to scale-in, replica count needs to be at least 3"));
        }
        if (surge != 0 && surge != 1) {
            errors.add(FieldError.required(maxSurge.path(), "value must be 1 or 0"));
        }
    }

    private static void certificates(Request request, List<FieldError> errors) {
        Field margin =
                request.at("spec.rolloutBefore.certificatesExpiryDays", "spec.rollout.before.certificatesExpiryDays");
        // In v1beta2 the schema enforces this minimum.
        if (request.is(Layout.V1BETA1) && margin.integerOr(7) < 7) {
            errors.add(FieldError.invalid(margin.path(), margin.value(), "must be greater than or equal to 7"));
        }
        Field life = request.at(CONFIGURATION + "certificateValidityPeriodDays");
        if (life.value() instanceof Long days) {
            long ofCa = request.at(CONFIGURATION + "caCertificateValidityPeriodDays")
                    .integerOr(days);
            if (days > ofCa) {
                errors.add(FieldError.invalid(
                        life.path(),
                        days,
                        "must be less than or equal to caCertificateValidityPeriodDays (" + ofCa + ")"));
            }
            if (margin.isPresent() && margin.integerOr(0) >= days) {
                errors.add(FieldError.invalid(
                        margin.path(),
                        margin.value(),
                        "must be less than certificateValidityPeriodDays (" + days + ")"));
            }
        }
    }

    private static void imageTags(Request request, List<FieldError> errors) {
        Field dns = request.at(CONFIGURATION + "dns.imageTag");
        for (Field tag : List.of(dns, request.at(CONFIGURATION + "etcd.local.imageTag"))) {
            if (!tag.string().matches("[-.\\w]*")) {
                errors.add(FieldError.forbidden(tag.path(), "tag " + tag.string() + " is invalid"));
            }
        }
        if (!dns.string().isEmpty()
                && Versions.parseTag(request.layout(), dns.string()).isEmpty()) {
            errors.add(FieldError.invalid(
                    FieldPath.of("dns", "imageTag"),
                    dns.value(),
                    "failed to parse CoreDNS version: failed to parse major.minor.patch from "
                            + GoText.quote(dns.string())));
        }
    }

    private static void etcd(Request request, List<FieldError> errors) {
        Field local = request.at(CONFIGURATION + "etcd.local");
        if (local.isPresent() && request.at(CONFIGURATION + "etcd.external").isPresent()) {
            errors.add(FieldError.forbidden(local.path(), "cannot have both external and local etcd"));
        }
    }

    private static void timeouts(Request request, List<FieldError> errors) {
        String name = "controlPlaneComponentHealthCheckSeconds";
        Field init = request.at("spec.kubeadmConfigSpec.initConfiguration.timeouts." + name);
        Field join = request.at("spec.kubeadmConfigSpec.joinConfiguration.timeouts." + name);
        if (!Objects.equals(init.value(), join.value())) {
            String detail = name + " must be set to the same value both in initConfiguration.timeouts (" + shown(init)
                    + ") and in joinConfiguration.timeouts (" + shown(join) + ")";
            errors.add(FieldError.invalid(init.path(), shown(init), detail));
            errors.add(FieldError.invalid(join.path(), shown(join), detail));
        }
    }

    private static String shown(Field timeout) {
        return Objects.toString(timeout.value(), "unset");
    }
}
