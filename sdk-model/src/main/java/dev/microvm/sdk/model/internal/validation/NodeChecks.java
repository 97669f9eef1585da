package dev.microvm.sdk.model.internal.validation;

import dev.microvm.sdk.model.infra.v1alpha1.MicrovmMachine;
import dev.microvm.sdk.model.internal.clusterapi.node.KubeadmSpec;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.GroupField;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField.Step;
import dev.microvm.sdk.model.internal.clusterapi.view.KubernetesVersion;
import dev.microvm.sdk.model.internal.clusterapi.view.MachineField;
import dev.microvm.sdk.model.internal.document.path.Field;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The rules for what turns a running microVM into a Node. */
final class NodeChecks {
    private static final List<Kind> WORKERS = List.of(Kind.DEPLOYMENT, Kind.MACHINE_SET, Kind.MACHINE);
    private static final List<Kind> ALL_NODES =
            Stream.concat(Stream.of(Kind.CONTROL_PLANE), WORKERS.stream()).toList();

    static final List<Check> ALL = List.of(
            Check.of(
                    "provider-id",
                    "Each kubelet gets `provider-id` in the form that the provider release writes.",
                    NodeChecks::providerIds),
            HostnameChecks.CHECK,
            Check.of(
                    "control-plane-size",
                    "A control-plane machine has 2 vCPUs and 1700 MB.",
                    List.of(Kind.CONTROL_PLANE),
                    NodeChecks::size),
            Check.of(
                    "version-image",
                    "A root image that is tagged with a Kubernetes version has the one asked for.",
                    ALL_NODES,
                    NodeChecks::image),
            Check.of(
                    "version-skew",
                    "Workers have the control plane's minor version.",
                    List.of(Kind.DEPLOYMENT, Kind.MACHINE_SET),
                    NodeChecks::skew));

    private NodeChecks() {}

    static boolean runsOnMicrovms(Subject owner) {
        return MachineField.INFRASTRUCTURE_REF
                .in(owner.root())
                .child("kind")
                .string()
                .startsWith(Kind.MICROVM_MACHINE.kind());
    }

    private static void providerIds(Check.Scope scope) {
        Inventory objects = scope.objects();
        objects.all(Kind.CONTROL_PLANE).filter(NodeChecks::runsOnMicrovms).forEach(controlPlane -> {
            providerId(controlPlane, Step.INIT, true, scope);
            providerId(
                    controlPlane,
                    Step.JOIN,
                    controlPlane.at(GroupField.REPLICAS).integerOr(1) > 1,
                    scope);
        });
        Stream.concat(objects.all(Kind.CONFIG_TEMPLATE), objects.all(Kind.CONFIG))
                .filter(config -> objects.referrersOf(config).stream().anyMatch(NodeChecks::runsOnMicrovms))
                .forEach(config -> {
                    boolean first = config.is(Kind.CONFIG) && config.kubeadm().has(Step.INIT);
                    providerId(config, first ? Step.INIT : Step.JOIN, true, scope);
                });
    }

    private static void providerId(Subject configuration, Step step, boolean usedAtOnce, Check.Scope scope) {
        KubeadmSpec kubeadm = configuration.kubeadm();
        boolean withHost = providerIdsIncludeHost(scope.run().schemas());
        if (!kubeadm.setsProviderId(step, withHost)) {
            Field argument = kubeadm.kubeletArgument(step, "provider-id");
            boolean leftToCloud = !argument.isPresent()
                    && kubeadm.kubeletArgument(step, "cloud-provider").isPresent();
            scope.report(
                    usedAtOnce && !leftToCloud,
                    configuration,
                    argument,
                    "the Node would not have the id that the provider gives its machine, so the two are never matched;"
                            + " set provider-id to \"" + KubeadmSpec.providerIdFor(withHost) + '"');
        }
    }

    /**
     * Tells whether provider ids include the host. The release that added it also removed a machine's {@code
     * failureDomain}, so testing for that field works for a supplied CRD too.
     */
    private static boolean providerIdsIncludeHost(Schemas schemas) {
        return schemas.find(MicrovmMachine.TYPE.apiVersion(), MicrovmMachine.TYPE.kind())
                .map(served -> served.schema().root().property("spec"))
                .map(spec -> spec.property("failureDomain"))
                .isEmpty();
    }

    private static void size(Subject controlPlane, Check.Scope scope) {
        scope.objects()
                .microvmsOf(controlPlane)
                .ifPresent(template -> template.machine()
                        .controlPlaneShortfalls(controlPlane.kubeadm(), Step.INIT)
                        .forEach(shortfall -> scope.error(
                                template,
                                shortfall.field(),
                                "must be at least " + shortfall.minimum() + " for " + controlPlane.key()
                                        + ", or kubeadm's preflight check fails")));
    }

    private static Field versionOf(Subject owner) {
        return owner.at(MachineField.VERSION);
    }

    private static void image(Subject owner, Check.Scope scope) {
        if (new CapiObject(owner.root().tree()).hasOtherBootstrap()) {
            // Other providers install the version that is asked for.
            return;
        }
        Field version = versionOf(owner);
        KubernetesVersion.parse(version.string())
                .ifPresent(wanted -> scope.objects()
                        .microvmsOf(owner)
                        .flatMap(template -> template.machine().imageVersionOtherThan(wanted))
                        .ifPresent(tag -> scope.warning(
                                owner,
                                version,
                                "the root image is tagged " + tag
                                        + ", and Kubernetes comes from the image, not from this field;"
                                        + " use an image for " + wanted)));
    }

    private static void skew(Subject workers, Check.Scope scope) {
        Field version = versionOf(workers);
        Optional<KubernetesVersion> leader = scope.objects()
                .clusterOf(workers)
                .flatMap(scope.objects()::controlPlaneOf)
                .flatMap(controlPlane ->
                        KubernetesVersion.parse(versionOf(controlPlane).string()));
        if (leader.isPresent()
                && KubernetesVersion.parse(version.string())
                        .filter(own -> own.minorsAhead(leader.get()) != 0)
                        .isPresent()) {
            scope.warning(
                    workers,
                    version,
                    "the control plane has " + leader.get() + ", and no new worker is made while the minor versions"
                            + " differ; use the same one");
        }
    }
}
