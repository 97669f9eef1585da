package dev.microvm.sdk.model.internal.clusterapi.node;

import dev.microvm.sdk.model.internal.clusterapi.view.ApiField;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField.Step;
import dev.microvm.sdk.model.internal.clusterapi.view.KubernetesVersion;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.net.IpAddress;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The kubeadm spec of a KubeadmControlPlane, a KubeadmConfig or a KubeadmConfigTemplate. */
public record KubeadmSpec(Tree object) {
    public static final String MANIFESTS_DIRECTORY_CHECK = "DirAvailable--etc-kubernetes-manifests";

    public static final KubernetesVersion SUPER_ADMIN_SINCE = new KubernetesVersion(1, 29, 0);
    private static final Pattern BALANCER = Pattern.compile("keepalived|haproxy");

    /** Matches the path of kubeadm's configuration file, except in a test for its existence. */
    private static final Pattern CONFIGURATION_FILE =
            Pattern.compile("(?<!-[ef] )/(run/kubeadm/|(etc|tmp)/kubeadm\\S*\\.ya?ml)");

    private static final Pattern SETS_PROVIDER_ID = Pattern.compile("provider-id|providerID");
    private static final Pattern SETS_HOSTNAME = Pattern.compile("hostnamectl|/etc/hostname|\\bhostname +[\"'{]");
    private static final Pattern DIFFERS_BY_MACHINE = Pattern.compile("ds\\.meta_data\\.local_hostname|instance_id");

    /** An address that kube-vip announces, and the command or file that says so. */
    public record Announcement(Field source, String address) {}

    /** Returns the spec inside an object of one of the three kinds. */
    public static KubeadmSpec of(Tree object) {
        return new KubeadmSpec(object);
    }

    public Field spec() {
        return KubeadmField.SPEC.in(object);
    }

    /** Returns the kubelet's argument that cloud-init turns into the provider's id. Only v0.4.0 leaves out the host. */
    public static String providerIdFor(boolean withHost) {
        return "microvm://" + (withHost ? "{{ ds.meta_data.vm_host }}/" : "") + "{{ ds.meta_data.instance_id }}";
    }

    public boolean has(Step step) {
        return step.settings().in(object).isPresent();
    }

    /**
     * Returns one of the kubelet's extra arguments. If it is absent, the result has the path of {@code
     * kubeletExtraArgs}.
     */
    public Field kubeletArgument(Step step, String name) {
        return Layout.ofObject(object).argument(step.kubeletArguments().in(object), name);
    }

    /**
     * Tells whether the Node gets the id that {@link #providerIdFor} describes. A script that sets an id is assumed to
     * be correct.
     */
    public boolean setsProviderId(Step step, boolean withHost) {
        Field argument = kubeletArgument(step, "provider-id");
        // Spaces do not matter in cloud-init's templates, and the instance id has two names there.
        String given = argument.string().replace(" ", "").replace("v1.instance_id", "ds.meta_data.instance_id");
        return argument.isPresent()
                ? given.equals(providerIdFor(withHost).replace(" ", ""))
                : SETS_PROVIDER_ID.matcher(scripts()).find();
    }

    /**
     * Tells whether the Nodes get distinct names, whatever hostname cloud-init sets. A script that sets the hostname is
     * assumed to be correct.
     */
    public boolean namesNodesItself() {
        // kube-vip identifies a node by its hostname, so nodes that share one would all hold the endpoint.
        return SETS_HOSTNAME.matcher(scripts()).find()
                || (!runsKubeVip()
                        && DIFFERS_BY_MACHINE
                                .matcher(Step.JOIN.nodeName().in(object).string())
                                .find());
    }

    public Field ignoredPreflightChecks(Step step) {
        return step.ignoredPreflightChecks().in(object);
    }

    public boolean ignoresPreflight(Step step, String check) {
        return ignoredPreflightChecks(step).items().stream()
                .anyMatch(name ->
                        name.string().equalsIgnoreCase(check) || name.string().equalsIgnoreCase("all"));
    }

    /** Tells whether the node runs anything that could answer on the cluster's endpoint. */
    public boolean runsLoadBalancer() {
        return runsKubeVip() || BALANCER.matcher(scripts()).find();
    }

    public boolean runsKubeVip() {
        return !kubeVip().isEmpty();
    }

    /** Returns each file and command that installs kube-vip. */
    public List<KubeVipPod> kubeVip() {
        return Stream.concat(
                        KubeadmField.FILES.in(object).items().stream().map(KubeVipPod::inFile),
                        commands(KubeadmField.BOOT_COMMANDS, KubeadmField.PRE_COMMANDS, KubeadmField.POST_COMMANDS)
                                .map(command -> KubeVipPod.in(command, command.string())))
                .flatMap(Optional::stream)
                .toList();
    }

    /**
     * Returns each kube-vip address that differs from the endpoint. The list is empty if the endpoint is a DNS name,
     * which could resolve to anything.
     */
    public List<Announcement> wrongAddresses(String endpointHost) {
        Optional<IpAddress> endpoint = IpAddress.parse(endpointHost);
        return kubeVip().stream()
                .filter(pod -> endpoint.isPresent() && !pod.announces(endpointHost))
                .flatMap(pod -> pod
                        .address()
                        .filter(address -> IpAddress.parse(address).isPresent())
                        .map(address -> new Announcement(pod.source(), address))
                        .stream())
                .toList();
    }

    /** Tells whether kube-vip would wait for permissions that kubeadm grants only through the endpoint. */
    public boolean kubeVipCannotInitialize(String kubernetesVersion) {
        return runsKubeVip()
                // A switch to super-admin.conf after kubeadm is too late, and a manifest that
                // we cannot see may not need one.
                && beforeKubeadm().noneMatch(script -> script.string().contains("super-admin.conf"))
                && kubeVip().stream()
                        .noneMatch(pod -> pod.text().isEmpty() || pod.text().contains("super-admin.conf"))
                && KubernetesVersion.parse(kubernetesVersion)
                        .filter(version -> version.minorsAhead(SUPER_ADMIN_SINCE) >= 0)
                        .isPresent();
    }

    /** Tells whether kube-vip's manifest trips the preflight check of a joining control-plane node. */
    public boolean kubeVipBlocksJoin() {
        return runsKubeVip() && !ignoresPreflight(Step.JOIN, MANIFESTS_DIRECTORY_CHECK);
    }

    /** Tells whether a command or a file seems to install a network plugin. */
    public boolean installsCni() {
        return Cni.isIn(scripts());
    }

    public boolean isIgnition() {
        return KubeadmField.FORMAT.in(object).string().equals("ignition");
    }

    /** Tells whether something may rewrite kubeadm's configuration before kubeadm reads it. */
    public boolean editsConfiguration() {
        return beforeKubeadm()
                .map(Field::string)
                .anyMatch(text -> CONFIGURATION_FILE.matcher(text).find());
    }

    /** Tells whether a word appears in a file, or a command that runs before kubeadm, other than {@code source}. */
    public boolean mentionsOutside(Field source, String word) {
        return beforeKubeadm()
                .anyMatch(script -> !script.equals(source) && script.string().contains(word));
    }

    private Stream<Field> commands(ApiField... lists) {
        return Stream.of(lists).flatMap(list -> list.in(object).items().stream());
    }

    private Stream<Field> beforeKubeadm() {
        return Stream.concat(
                commands(KubeadmField.BOOT_COMMANDS, KubeadmField.PRE_COMMANDS),
                KubeadmField.FILES.in(object).items().stream()
                        .flatMap(file -> Stream.of(file.child("path"), file.child("content"))));
    }

    /** Returns every command, and every file's path and content, as one text. */
    public String scripts() {
        return Stream.concat(beforeKubeadm(), commands(KubeadmField.POST_COMMANDS))
                .map(Field::string)
                .collect(Collectors.joining("\n"));
    }
}
