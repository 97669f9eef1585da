package dev.microvm.sdk.client.internal.lifecycle.state;

import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.internal.clusterapi.view.ApiField;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.ClusterField;
import dev.microvm.sdk.model.internal.clusterapi.view.ControlPlaneRef;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.manifest.Manifests;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The objects of one cluster at about one moment.
 *
 * @param infrastructure the MicrovmCluster
 * @param others machines that were made by hand, or whose group is gone
 * @param microvms every MicrovmMachine, with or without a Machine
 */
public record ClusterSnapshot(
        String namespace,
        String name,
        Optional<CapiObject> cluster,
        Optional<CapiObject> infrastructure,
        Optional<Group> controlPlane,
        List<Group> pools,
        List<CapiObject> machineSets,
        List<Member> others,
        List<CapiObject> microvms) {

    /** Returns the objects that a person or a blueprint wrote, with those templates that can be found. */
    public Manifests written(BiFunction<Kind, String, Optional<CapiObject>> templates) {
        Stream<CapiObject> ofGroups = groups().stream()
                .map(Group::owner)
                .flatMap(owner -> Stream.of(
                                Optional.of(owner),
                                templates.apply(Kind.MICROVM_TEMPLATE, owner.infrastructureName()),
                                templates.apply(Kind.CONFIG_TEMPLATE, owner.kubeadmConfigName()))
                        .flatMap(Optional::stream));
        return Manifests.of(Stream.of(cluster.stream(), infrastructure.stream(), ofGroups)
                .flatMap(Function.identity())
                .distinct()
                .map(object -> Unstructured.fromTree(object.tree()))
                .toList());
    }

    /** Assembles a snapshot without the MachineHealthChecks, from objects that are at hand. */
    public static ClusterSnapshot of(String namespace, String name, Function<Kind, List<Tree>> source) {
        return of(namespace, name, (kind, cluster) -> source.apply(kind), Optional::empty);
    }

    /**
     * Assembles a snapshot.
     *
     * @param source gives, for each kind and the Cluster, what {@link ClusterSite#list(Kind, Optional)} would
     * @param healthChecks gives the MachineHealthChecks, or nothing if they may not be read, and is called only if a
     *     machine has failed
     */
    public static ClusterSnapshot of(
            String namespace,
            String name,
            BiFunction<Kind, Optional<CapiObject>, List<Tree>> source,
            Supplier<Optional<List<CapiObject>>> healthChecks) {
        Optional<CapiObject> cluster = source.apply(Kind.CLUSTER, Optional.empty()).stream()
                .map(CapiObject::new)
                .findFirst();
        Function<Kind, List<CapiObject>> objects = kind ->
                source.apply(kind, cluster).stream().map(CapiObject::new).toList();
        Optional<CapiObject> infrastructure =
                referredTo(objects.apply(Kind.MICROVM_CLUSTER), cluster, ClusterField.INFRASTRUCTURE_REF, name);
        Optional<CapiObject> controlPlane =
                referredTo(objects.apply(Kind.CONTROL_PLANE), cluster, ClusterField.CONTROL_PLANE_REF, name);
        Map<String, CapiObject> pools = byName(objects.apply(Kind.DEPLOYMENT));
        Map<String, CapiObject> sets = byName(objects.apply(Kind.MACHINE_SET));
        List<CapiObject> machines = objects.apply(Kind.MACHINE);
        Map<String, CapiObject> microvms = byName(objects.apply(Kind.MICROVM_MACHINE));
        boolean reachable = isReachable(cluster);
        List<Member> members = machines.stream()
                .map(machine -> new Member(
                        machine,
                        Optional.ofNullable(microvms.get(machine.infrastructureName())),
                        machine.owner(Kind.MACHINE_SET).map(sets::get),
                        reachable,
                        false))
                .toList();

        List<Member> leaders = new ArrayList<>();
        List<Member> others = new ArrayList<>();
        Map<String, List<Member>> workers = new HashMap<>();
        for (Member member : ExpectedRemediations.noteOn(members, healthChecks)) {
            if (member.machine().isControlPlaneMachine() && controlPlane.isPresent()) {
                leaders.add(member);
            } else if (pools.containsKey(member.deploymentName())) {
                workers.computeIfAbsent(member.deploymentName(), unused -> new ArrayList<>())
                        .add(member);
            } else {
                others.add(member);
            }
        }
        return new ClusterSnapshot(
                namespace,
                name,
                cluster,
                infrastructure,
                controlPlane.map(owner -> new Group(owner, leaders)),
                pools.values().stream()
                        .map(owner -> new Group(owner, workers.getOrDefault(owner.name(), List.of())))
                        .toList(),
                List.copyOf(sets.values()),
                others,
                List.copyOf(microvms.values()));
    }

    /** Follows the Cluster's reference or, once the Cluster is gone, the label that it left on the object. */
    private static Optional<CapiObject> referredTo(
            List<CapiObject> candidates, Optional<CapiObject> cluster, ApiField reference, String clusterName) {
        Predicate<CapiObject> wanted = cluster.isPresent()
                ? object -> object.name().equals(cluster.get().tree(reference).string("name"))
                : object -> object.clusterName().equals(clusterName);
        return candidates.stream().filter(wanted).findFirst();
    }

    private static Map<String, CapiObject> byName(List<CapiObject> objects) {
        Map<String, CapiObject> found = new TreeMap<>();
        objects.forEach(object -> found.put(object.name(), object));
        return found;
    }

    /** Returns the control plane, then the pools. */
    public List<Group> groups() {
        return Stream.concat(controlPlane.stream(), pools.stream()).toList();
    }

    public List<Member> machines() {
        return Stream.concat(groups().stream().flatMap(group -> group.members().stream()), others.stream())
                .toList();
    }

    public Optional<Group> groupOf(Member member) {
        return groups().stream()
                .filter(group -> group.members().contains(member))
                .findFirst();
    }

    /** Returns the endpoints of the hosts that have, or are about to have, one of the microVMs. */
    public List<String> hostsInUse() {
        return machines().stream()
                .flatMap(member -> member.host().stream())
                .distinct()
                .toList();
    }

    /** Tells whether the Cluster, and everything that stands for a microVM, is gone. */
    public boolean isGone() {
        return cluster.isEmpty() && microvms.isEmpty() && machines().isEmpty();
    }

    /** Tells whether Cluster API is in touch with the cluster's API server, or at least does not say otherwise. */
    public boolean isReachable() {
        return isReachable(cluster);
    }

    private static boolean isReachable(Optional<CapiObject> cluster) {
        return cluster.filter(found -> found.connectionProbe().isFalse()).isEmpty();
    }

    /** Tells whether exactly the wanted machines exist, each with its Node. */
    public boolean isRunning() {
        return cluster.filter(found -> !found.isDeleting()).isPresent()
                && controlPlane.isPresent()
                && groups().stream().allMatch(Group::isSettled)
                && others.stream()
                        .allMatch(member ->
                                member.isRunning() && member.deploymentName().isEmpty());
    }

    /** Returns the failed machines that nothing is about to remove. */
    public List<Member> failures() {
        Stream<Member> byHand = others.stream()
                .filter(member -> member.hasFailed()
                        && !member.willBeRemediated()
                        && member.deploymentName().isEmpty());
        return Stream.concat(groups().stream().flatMap(group -> group.failures().stream()), byHand)
                .toList();
    }

    /**
     * Returns a pool's name as a blueprint would have it: the name of its MachineDeployment without the cluster's name
     * as a prefix.
     */
    public String poolName(Group pool) {
        return poolName(pool.owner().name());
    }

    public String poolName(String whole) {
        if (!whole.startsWith(name + "-")) {
            return whole;
        }
        String own = whole.substring(name.length() + 1);
        return pools.stream().anyMatch(other -> other.owner().name().equals(own)) ? whole : own;
    }

    /** Finds a pool by its name in the blueprint or by the name of its MachineDeployment. */
    public Group requirePool(String wanted) {
        return pools.stream()
                .filter(pool ->
                        poolName(pool).equals(wanted) || pool.owner().name().equals(wanted))
                .findFirst()
                .orElseThrow(() -> new NotFoundException(
                        "Cluster " + namespace + "/" + name + " has no pool \"" + wanted + "\"; its pools are "
                                + pools.stream().map(this::poolName).toList()));
    }

    public String controlPlaneKind() {
        return ControlPlaneRef.kindOf(cluster);
    }

    public Group requireControlPlane() {
        return controlPlane.orElseThrow(
                () -> new NotFoundException("Cluster " + namespace + "/" + name + " has no " + controlPlaneKind()));
    }
}
