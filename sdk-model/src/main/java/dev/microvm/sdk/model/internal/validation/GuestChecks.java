package dev.microvm.sdk.model.internal.validation;

import dev.microvm.sdk.model.host.VmProvider;
import dev.microvm.sdk.model.internal.clusterapi.guest.BootstrapData;
import dev.microvm.sdk.model.internal.clusterapi.guest.GuestRule;
import dev.microvm.sdk.model.internal.clusterapi.guest.GuestRules;
import dev.microvm.sdk.model.internal.clusterapi.guest.Mistake;
import dev.microvm.sdk.model.internal.clusterapi.guest.NodeSetup;
import dev.microvm.sdk.model.internal.clusterapi.node.NodeMachine;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.GroupField;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField.Step;
import dev.microvm.sdk.model.internal.clusterapi.view.KubernetesVersion;
import dev.microvm.sdk.model.internal.clusterapi.view.MachineField;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.flintlock.HypervisorRules;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Applies the {@link GuestRules} to each kind of node that a set describes. */
final class GuestChecks {
    private static final GuestRule SIZE = new GuestRule(
            "bootstrap-size",
            "On Firecracker the bootstrap data fits in 51,200 bytes of metadata.",
            (node, found) -> {});

    static final List<RuleInfo> RULES = Stream.concat(GuestRules.ALL.stream(), Stream.of(SIZE))
            .map(GuestChecks::info)
            .toList();

    /**
     * The minimum number of bytes that Cluster API and the provider add to a spec's texts. The next two constants are
     * the typical numbers with RSA-2048 keys.
     */
    private static final int MIN_ADDED_BYTES = 900;

    private static final int ADDED_FOR_WORKER = 1_500;
    private static final int ADDED_FOR_CONTROL_PLANE = 15_000;

    /**
     * One kind of node.
     *
     * @param holder the object with its kubeadm spec
     * @param isDue false if the set as it stands makes no such node, though a later change will
     */
    record Node(Subject holder, Optional<Subject> cluster, NodeSetup setup, boolean isDue) {}

    private GuestChecks() {}

    private static RuleInfo info(GuestRule rule) {
        return new RuleInfo(rule.id(), RuleInfo.GUEST, rule.summary());
    }

    static void judge(Run run) {
        // Settings that a cluster already runs with cannot be certain to fail, and must not block its other changes.
        Set<String> stored = nodesOf(run.previous(), run)
                .flatMap(node -> mistakesOf(node, run))
                .map(GuestChecks::identity)
                .collect(Collectors.toSet());
        Map<Subject, List<Node>> byHolder = nodesOf(run.current(), run)
                .collect(Collectors.groupingBy(Node::holder, LinkedHashMap::new, Collectors.toList()));
        byHolder.forEach((holder, nodes) -> {
            Set<String> due = new HashSet<>();
            Set<List<Object>> reported = new HashSet<>();
            nodes.stream()
                    .sorted(Comparator.comparing(node -> !node.isDue()))
                    .forEach(node -> mistakesOf(node, run).forEach(mistake -> {
                        if (node.isDue()) {
                            due.add(identity(mistake));
                        }
                        boolean isStored = stored.contains(identity(mistake));
                        Subject subject = mistake.inCluster() ? node.cluster().orElseThrow() : holder;
                        if (reported.add(List.of(subject, mistake.field().path().toString(), identity(mistake)))) {
                            run.report(
                                    info(mistake.rule()),
                                    subject,
                                    mistake.field().path().toString(),
                                    mistake.effect() == Mistake.Effect.FAILS
                                            && due.contains(identity(mistake))
                                            && !isStored,
                                    mistake.message());
                        }
                    }));
        });
    }

    private static String identity(Mistake mistake) {
        return mistake.rule().id() + " " + mistake.message();
    }

    private static Stream<Mistake> mistakesOf(Node node, Run run) {
        return Stream.concat(size(node.setup(), run).stream(), GuestRules.check(node.setup()).stream());
    }

    private static Optional<Mistake> size(NodeSetup node, Run run) {
        Optional<VmProvider> provider =
                node.machine().flatMap(NodeMachine::provider).or(run::hostProvider);
        long bytes = BootstrapData.of(node).texts().stream()
                .mapToLong(text -> HypervisorRules.jsonBytes(text.written()))
                .sum();
        long usual = bytes + (node.isControlPlane() ? ADDED_FOR_CONTROL_PLANE : ADDED_FOR_WORKER);
        if (usual <= HypervisorRules.MOST_METADATA_BYTES || provider.equals(Optional.of(VmProvider.CLOUD_HYPERVISOR))) {
            return Optional.empty();
        }
        boolean isCertain = provider.isPresent() && bytes + MIN_ADDED_BYTES > HypervisorRules.MOST_METADATA_BYTES;
        return Optional.of(new Mistake(
                SIZE,
                false,
                node.kubeadm().spec(),
                isCertain ? Mistake.Effect.FAILS : Mistake.Effect.LIKELY_FAILS,
                "the bootstrap data comes to about " + Math.round(usual / 1000.0) * 1000
                        + " bytes, and Firecracker exits above " + HypervisorRules.MOST_METADATA_BYTES
                        + "; compress the files, put them in an image, or have the guest download them"));
    }

    static Stream<Node> nodesOf(Inventory objects, Run run) {
        return Stream.of(Kind.CONTROL_PLANE, Kind.DEPLOYMENT, Kind.MACHINE_SET, Kind.MACHINE)
                .flatMap(objects::all)
                .filter(NodeChecks::runsOnMicrovms)
                .flatMap(owner -> nodesOf(owner, objects, run));
    }

    private static Stream<Node> nodesOf(Subject owner, Inventory objects, Run run) {
        if (owner.is(Kind.CONTROL_PLANE)) {
            // A control plane that exists has run kubeadm init, and its further machines all join.
            boolean exists = run.previous()
                    .all(Kind.CONTROL_PLANE)
                    .anyMatch(old -> old.key().name().equals(owner.key().name()));
            return Stream.of(
                    node(owner, owner, Step.INIT, !exists, objects, run),
                    node(
                            owner,
                            owner,
                            Step.JOIN,
                            exists || owner.at(GroupField.REPLICAS).integerOr(1) > 1,
                            objects,
                            run));
        }
        return objects
                .find(owner.target(MachineField.BOOTSTRAP_REF.in(owner.root())))
                .filter(config -> config.is(Kind.CONFIG_TEMPLATE) || config.is(Kind.CONFIG))
                .map(config -> node(
                        owner,
                        config,
                        isControlPlane(owner) && config.kubeadm().has(Step.INIT) ? Step.INIT : Step.JOIN,
                        true,
                        objects,
                        run))
                .stream();
    }

    private static boolean isControlPlane(Subject owner) {
        return owner.is(Kind.CONTROL_PLANE)
                || (owner.is(Kind.MACHINE) && new CapiObject(owner.root().tree()).isControlPlaneMachine());
    }

    private static Node node(Subject owner, Subject holder, Step step, boolean isDue, Inventory objects, Run run) {
        Optional<Subject> cluster = objects.clusterOf(owner);
        NodeSetup setup = new NodeSetup(
                holder.kubeadm(),
                step,
                isControlPlane(owner),
                KubernetesVersion.parse(owner.at(MachineField.VERSION).string()),
                cluster.map(found -> found.root().tree()).orElse(Tree.EMPTY),
                cluster.flatMap(found -> NetworkChecks.endpointHolder(found, objects))
                        .map(found -> new CapiObject(found.root().tree()).endpoint()),
                objects.microvmsOf(owner).map(Subject::machine),
                run.schemas().release(),
                name -> objects.find(holder.key().sibling(Kind.SECRET, name)).map(Subject::given));
        return new Node(holder, cluster, setup, isDue);
    }
}
