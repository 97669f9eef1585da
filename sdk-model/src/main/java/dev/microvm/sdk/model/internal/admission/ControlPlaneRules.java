package dev.microvm.sdk.model.internal.admission;

import static dev.microvm.sdk.model.internal.capi.Kind.CONFIG;
import static dev.microvm.sdk.model.internal.capi.Kind.CONFIG_TEMPLATE;
import static dev.microvm.sdk.model.internal.capi.Kind.CONTROL_PLANE;

import dev.microvm.sdk.model.internal.capi.KubernetesVersion;
import dev.microvm.sdk.model.internal.capi.Layout;
import dev.microvm.sdk.model.internal.meta.Field;
import dev.microvm.sdk.model.internal.meta.FieldError;
import dev.microvm.sdk.model.internal.meta.FieldPath;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** The rules for a KubeadmControlPlane and for kubeadm specs. */
final class ControlPlaneRules {
    /** The webhook's name for the reference to the machine template, which is not the field's. */
    static final FieldPath TEMPLATE_AS_NAMED = FieldPath.of("spec", "machineTemplate", "infrastructure");

    private static final String CONFIGURATION = "spec.kubeadmConfigSpec.clusterConfiguration.";
    private static final String STACKED = "cannot be an even number when etcd is stacked";

    /** For each minor version, the first patch whose kubeadm pulls from the present registry. */
    private static final Map<Integer, Integer> FIRST_PATCH_ON_NEW_REGISTRY = Map.of(22, 17, 23, 15, 24, 9);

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
                    "upgrade-skips-minor",
                    "An upgrade goes up by one minor version at most.",
                    "upgrade through each minor version in turn",
                    ControlPlaneRules::upgrade),
            rule(
                    "upgrade-old-registry",
                    "A v1beta1 upgrade avoids the 1.22 to 1.24 patches that pull from the retired registry.",
                    "choose v1.22.17, v1.23.15, v1.24.9 or later, or set imageRepository",
                    ControlPlaneRules::registry),
            rule(
                    "control-plane-immutable",
                    "An update keeps the fixed parts of `clusterConfiguration`.",
                    "restore the earlier value",
                    ControlPlaneRules::fixedFields),
            new AdmissionRule(
                    "kubeadm-files",
                    "Each file of a kubeadm spec has its own path and one source.",
                    "keep only one",
                    Set.of(CONTROL_PLANE, CONFIG, CONFIG_TEMPLATE),
                    ControlPlaneRules::files));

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
        Field reference = request.layout().infrastructureRef(request.object());
        for (String key : List.of(request.layout().groupKey(), "kind", "name")) {
            if (reference.child(key).string().isEmpty()) {
                errors.add(FieldError.invalid(TEMPLATE_AS_NAMED.child(key), "", "cannot be empty"));
            }
        }
    }

    private static void surge(Request request, List<FieldError> errors) {
        Field rollingUpdate =
                request.layout().controlPlaneStrategy(request.object()).child("rollingUpdate");
        Field maxSurge = rollingUpdate.child("maxSurge");
        // Go reads text that is no number, a percentage included, as 0.
        long surge = maxSurge.string().matches("-?\\d{1,9}")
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

    private static void upgrade(Request request, List<FieldError> errors) {
        Field version = request.at("spec.version");
        String before = request.old().at("spec.version").string();
        Optional<Long> step = KubernetesVersion.parse(version.string())
                .flatMap(to -> KubernetesVersion.parse(before).map(to::minorsAhead));
        if (step.orElse(0L) > 1) {
            errors.add(FieldError.forbidden(
                    version.path(), "cannot update Kubernetes version from " + before + " to " + version.string()));
        }
    }

    private static void registry(Request request, List<FieldError> errors) {
        Field version = request.at("spec.version");
        boolean retired = KubernetesVersion.parse(version.string())
                .filter(to -> to.major() == 1 && to.patch() < FIRST_PATCH_ON_NEW_REGISTRY.getOrDefault(to.minor(), 0))
                .isPresent();
        if (retired
                && request.is(Layout.V1BETA1)
                && request.changes("spec.version")
                && request.at(CONFIGURATION + "imageRepository").string().isEmpty()) {
            errors.add(FieldError.forbidden(
                    version.path(),
                    "cannot upgrade to a Kubernetes/kubeadm version which is using the old default registry."));
        }
    }

    private static void fixedFields(Request request, List<FieldError> errors) {
        Stream<String> ofVersion = request.is(Layout.V1BETA1)
                ? Stream.of(
                        CONFIGURATION + "networking.dnsDomain",
                        CONFIGURATION + "networking.podSubnet",
                        CONFIGURATION + "networking.serviceSubnet",
                        CONFIGURATION + "clusterName",
                        CONFIGURATION + "kubernetesVersion",
                        "spec.machineTemplate.readinessGates")
                : Stream.of(CONFIGURATION + "caCertificateValidityPeriodDays");
        Stream.concat(Stream.of(CONFIGURATION + "controlPlaneEndpoint", CONFIGURATION + "certificatesDir"), ofVersion)
                .filter(request::changes)
                .forEach(
                        keys -> errors.add(FieldError.forbidden(request.at(keys).path(), "cannot be modified")));
    }

    /** The real errors show the whole file. These leave it out, since it may be a secret. */
    private static void files(Request request, List<FieldError> errors) {
        Set<String> paths = new HashSet<>();
        for (Field file : Layout.kubeadmSpec(request.object()).child("files").items()) {
            Field path = file.child("path");
            if (!file.child("content").string().isEmpty()
                    && file.child("contentFrom").isPresent()) {
                errors.add(FieldError.invalid(
                        file.path(),
                        path.value(),
                        "only one of content or contentFrom may be specified for a single file"));
            }
            if (!paths.add(path.string())) {
                errors.add(
                        FieldError.invalid(path.path(), path.value(), "path property must be unique among all files"));
            }
        }
    }
}
