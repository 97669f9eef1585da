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

    /** kubeadm's configuration file in a command that does more than ask whether it is there. */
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

    /** Returns one of the kubelet's extra arguments; if it is absent, with the path of them all. */
    public Field kubeletArgument(Step step, String name) {
        return Layout.ofObject(object).argument(step.kubeletArguments().in(object), name);
    }

    /** Tells whether the Node gets the id that {@link #providerIdFor} describes. A script that sets one is trusted. */
    public boolean setsProviderId(Step step, boolean withHost) {
        Field argument = kubeletArgument(step, "provider-id");
        // Spaces mean nothing to cloud-init's templates, and it has two names for the instance.
        String given = argument.string().replace(" ", "").replace("v1.instance_id", "ds.meta_data.instance_id");
        return argument.isPresent()
                ? given.equals(providerIdFor(withHost).replace(" ", ""))
                : SETS_PROVIDER_ID.matcher(scripts()).find();
    }

    /** Tells whether the Nodes get names of their own, whatever hostname cloud-init sets. A script is trusted. */
    public boolean namesNodesItself() {
        // kube-vip goes by the hostname, so with one hostname every node would hold the endpoint.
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

    /** Returns each address of kube-vip's that is not the endpoint's. A DNS name may lead anywhere, so it has none. */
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

    /** Tells whether kube-vip would wait for rights that kubeadm grants only through the endpoint. */
    public boolean kubeVipCannotInitialize(String kubernetesVersion) {
        return runsKubeVip()
                // After kubeadm a switch comes too late, and a manifest that cannot be seen may need none.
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

    /** Tells whether a word stands in any command or file but one. */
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
