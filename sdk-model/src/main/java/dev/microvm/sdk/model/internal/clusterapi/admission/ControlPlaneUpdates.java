package dev.microvm.sdk.model.internal.clusterapi.admission;

import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.CONTROL_PLANE;

import dev.microvm.sdk.model.internal.clusterapi.view.KubernetesVersion;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.document.tree.MergePatch;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** The rules for a change to a KubeadmControlPlane. */
final class ControlPlaneUpdates {
    private static final String KUBEADM = "spec.kubeadmConfigSpec.";
    private static final String CONFIGURATION = ControlPlaneRules.CONFIGURATION;

    /** The fields that an update may change, including everything below them. All other fields are immutable. */
    private static final List<String> CHANGEABLE = Stream.of(
                    below("spec.", "replicas version machineTemplate.metadata"),
                    below(KUBEADM, "bootCommands preKubeadmCommands postKubeadmCommands files users mounts"),
                    below(KUBEADM, "ntp ignition diskSetup format verbosity"),
                    below(CONFIGURATION, "apiServer controllerManager scheduler dns imageRepository featureGates"),
                    below(
                            KUBEADM + "initConfiguration.",
                            "nodeRegistration patches skipPhases bootstrapTokens localAPIEndpoint"),
                    below(
                            KUBEADM + "joinConfiguration.",
                            "nodeRegistration patches skipPhases caCertPath controlPlane discovery"))
            .flatMap(List::stream)
            .toList();

    private static final List<String> CHANGEABLE_IN_V1BETA1 = Stream.of(
                    below(
                            "spec.",
                            "rolloutAfter rolloutBefore rolloutStrategy remediationStrategy machineNamingStrategy"),
                    below("spec.machineTemplate.", "nodeDrainTimeout nodeVolumeDetachTimeout nodeDeletionTimeout"),
                    below("spec.machineTemplate.infrastructureRef.", "apiVersion kind name"),
                    below(KUBEADM, "useExperimentalRetryJoin"),
                    below(
                            CONFIGURATION + "etcd.local.",
                            "imageRepository imageTag extraArgs dataDir peerCertSANs serverCertSANs"),
                    below(CONFIGURATION + "etcd.external.", "endpoints caFile certFile keyFile"))
            .flatMap(List::stream)
            .toList();

    private static final List<String> CHANGEABLE_IN_V1BETA2 = Stream.of(
                    below("spec.", "rollout remediation machineNaming machineTemplate.spec"),
                    below(KUBEADM, "initConfiguration.timeouts joinConfiguration.timeouts"),
                    below(CONFIGURATION, "etcd certificateValidityPeriodDays encryptionAlgorithm"))
            .flatMap(List::stream)
            .toList();

    /** For each minor version, the first patch release whose kubeadm pulls from the current registry. */
    private static final Map<Integer, Integer> FIRST_PATCH_ON_NEW_REGISTRY = Map.of(22, 17, 23, 15, 24, 9);

    /** The releases of CoreDNS, oldest first, between which Cluster API 1.14 can migrate a Corefile. */
    private static final List<String> COREDNS = below("", """
            1.1.3 1.1.4 1.2.0 1.2.1 1.2.2 1.2.3 1.2.4 1.2.5 1.2.6 1.3.0 1.3.1 1.4.0 1.5.0 1.5.1 1.5.2 1.6.0 1.6.1 1.6.2
            1.6.3 1.6.4 1.6.5 1.6.6 1.6.7 1.6.9 1.7.0 1.7.1 1.8.0 1.8.3 1.8.4 1.8.5 1.8.6 1.8.7 1.9.0 1.9.1 1.9.2 1.9.3
            1.9.4 1.10.0 1.10.1 1.11.0 1.11.1 1.11.3 1.11.4 1.12.0 1.12.1 1.12.2 1.12.3 1.12.4 1.13.0 1.13.1 1.13.2
            1.14.0 1.14.1 1.14.2 1.14.3 1.14.4 1.14.6""");

    private static final List<String> COREDNS_IN_V1BETA1 = COREDNS.subList(0, COREDNS.indexOf("1.12.3") + 1);

    static final List<AdmissionRule> RULES = List.of(
            rule(
                    "control-plane-immutable",
                    "An update changes only those fields of a control plane that Cluster API lists as changeable.",
                    "restore the earlier value",
                    ControlPlaneUpdates::checkImmutableFields),
            rule(
                    "upgrade-skips-minor",
                    "An upgrade goes up by one minor version at most.",
                    "upgrade through each minor version in turn",
                    ControlPlaneUpdates::upgrade),
            rule(
                    "upgrade-old-registry",
                    "A v1beta1 upgrade avoids the 1.22 to 1.24 patches that pull from the retired registry.",
                    "choose v1.22.17, v1.23.15, v1.24.9 or later, or set imageRepository",
                    ControlPlaneUpdates::registry),
            rule(
                    "upgrade-blocked-version",
                    "A v1beta1 upgrade does not go to v1.19.0.",
                    "choose a later patch",
                    ControlPlaneUpdates::blockedVersion),
            rule(
                    "etcd-moved",
                    "An update does not change between local and external etcd.",
                    "keep etcd where it is, or make a new cluster",
                    ControlPlaneUpdates::etcd),
            rule(
                    "coredns-migration",
                    "An update of CoreDNS goes up, between releases that Cluster API knows.",
                    "choose another tag, or manage CoreDNS yourself with the skip-coredns annotation",
                    ControlPlaneUpdates::coreDns));

    private ControlPlaneUpdates() {}

    private static List<String> below(String prefix, String names) {
        return Arrays.stream(names.split("\\s+", -1)).map(prefix::concat).toList();
    }

    private static AdmissionRule rule(
            String id, String summary, String advice, BiConsumer<Request, List<FieldError>> check) {
        return new AdmissionRule(id, summary, advice, Set.of(CONTROL_PLANE), (request, errors) -> {
            if (request.old().isPresent()) {
                check.accept(request, errors);
            }
        });
    }

    private static void checkImmutableFields(Request request, List<FieldError> errors) {
        Tree patch = MergePatch.between(
                request.throughGo(request.old()).object(),
                request.throughGo(request.object()).object());
        checkImmutableFields(request, new Field(patch.tree("spec"), FieldPath.of("spec")), errors);
    }

    /**
     * Reports changes to immutable fields. Only the leaves of the merge patch are checked, so an object with only
     * changeable fields may be added but not removed.
     */
    private static void checkImmutableFields(Request request, Field change, List<FieldError> errors) {
        String path = change.path().toString();
        if (CHANGEABLE.contains(path)
                || (request.is(Layout.V1BETA1) ? CHANGEABLE_IN_V1BETA1 : CHANGEABLE_IN_V1BETA2).contains(path)) {
            return;
        }
        if (change.value() instanceof Tree object) {
            object.keySet().forEach(key -> checkImmutableFields(request, change.child(key), errors));
        } else {
            errors.add(FieldError.forbidden(change.path(), "cannot be modified"));
        }
    }

    private static Optional<KubernetesVersion> versionOf(Request request, Field controlPlane) {
        return Versions.parse(request.layout(), controlPlane.at("spec.version").string());
    }

    /** Returns the version that a v1beta1 update moves to. A change of only the suffix does not count. */
    private static Optional<KubernetesVersion> newV1beta1Version(Request request) {
        return versionOf(request, request.object())
                .filter(to -> request.is(Layout.V1BETA1)
                        && !versionOf(request, request.old()).equals(Optional.of(to)));
    }

    private static void upgrade(Request request, List<FieldError> errors) {
        Field version = request.at("spec.version");
        Optional<Long> step = versionOf(request, request.object())
                .flatMap(to -> versionOf(request, request.old()).map(to::minorsAhead));
        if (step.orElse(0L) > 1) {
            errors.add(FieldError.forbidden(
                    version.path(),
                    "cannot update Kubernetes version from "
                            + request.old().at("spec.version").string() + " to " + version.string()));
        }
    }

    private static void registry(Request request, List<FieldError> errors) {
        boolean retired = newV1beta1Version(request)
                .filter(to -> to.major() == 1 && to.patch() < FIRST_PATCH_ON_NEW_REGISTRY.getOrDefault(to.minor(), 0))
                .isPresent();
        if (retired && request.at(CONFIGURATION + "imageRepository").string().isEmpty()) {
            errors.add(FieldError.forbidden(
                    FieldPath.of("spec", "version"),
                    "cannot upgrade to a Kubernetes/kubeadm version which is using the old default registry."));
        }
    }

    private static void blockedVersion(Request request, List<FieldError> errors) {
        if (newV1beta1Version(request).equals(Optional.of(new KubernetesVersion(1, 19, 0)))) {
            errors.add(FieldError.forbidden(
                    FieldPath.of("spec", "version"), "cannot update Kubernetes version to v1.19.0"));
        }
    }

    private static void etcd(Request request, List<FieldError> errors) {
        Field local = request.at(CONFIGURATION + "etcd.local");
        Field external = request.at(CONFIGURATION + "etcd.external");
        Field before = request.old().at(CONFIGURATION + "etcd");
        String detail = "cannot change between external and local etcd";
        if (request.is(Layout.V1BETA1)
                ? external.isPresent() && before.child("local").isPresent()
                : external.isPresent() != before.child("external").isPresent()) {
            errors.add(FieldError.forbidden(external.path(), detail));
        }
        if (request.is(Layout.V1BETA1)
                && local.isPresent()
                && before.child("external").isPresent()) {
            errors.add(FieldError.forbidden(local.path(), detail));
        }
    }

    private static void coreDns(Request request, List<FieldError> errors) {
        String keys = CONFIGURATION + "dns.imageTag";
        String from = coreDnsRelease(request, request.old().at(keys));
        String to = coreDnsRelease(request, request.at(keys));
        if (from.isEmpty()
                || to.isEmpty()
                || from.equals(to)
                || request.annotation("controlplane.cluster.x-k8s.io/skip-coredns")
                        .isPresent()) {
            return;
        }
        List<String> known = request.is(Layout.V1BETA1) ? COREDNS_IN_V1BETA1 : COREDNS;
        if (!known.contains(from) || known.indexOf(to) < known.indexOf(from)) {
            String why = known.contains(from)
                    ? "cannot migrate up to '" + to + "' from '" + from + "'"
                    : "start version '" + from + "' not supported";
            errors.add(FieldError.forbidden(
                    request.at(keys).path(), "cannot migrate CoreDNS up to '" + to + "' from '" + from + "': " + why));
        }
    }

    private static String coreDnsRelease(Request request, Field tag) {
        return Versions.parseTag(request.layout(), tag.string())
                .map(version -> version.toString().substring(1))
                .orElse("");
    }
}
