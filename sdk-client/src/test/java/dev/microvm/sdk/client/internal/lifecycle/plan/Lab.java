package dev.microvm.sdk.client.internal.lifecycle.plan;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.client.cluster.Upgrade;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSnapshot;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterState;
import dev.microvm.sdk.client.internal.lifecycle.state.Goal;
import dev.microvm.sdk.client.internal.lifecycle.state.Group;
import dev.microvm.sdk.client.internal.lifecycle.state.Notes;
import dev.microvm.sdk.client.internal.lifecycle.state.ObjectKey;
import dev.microvm.sdk.client.internal.lifecycle.state.Ownership;
import dev.microvm.sdk.client.internal.lifecycle.state.Pending;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.clusterapi.view.MicrovmClusterView;
import dev.microvm.sdk.model.internal.clusterapi.view.StatusField;
import dev.microvm.sdk.model.internal.document.tree.MergePatch;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.model.manifest.Manifests;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** The stored objects of the cluster {@code lab}, with no server and no controllers. A row says what they would do. */
final class Lab {
    static final String NAMESPACE = "default";
    static final String LEADERS = "lab-control-plane";
    static final String POOL = "lab-general";

    /** How far a machine has come. */
    enum Stage {
        /** No host has been asked for its microVM, as when its bootstrap data is missing. */
        WAITING,
        REFUSED,
        PENDING,
        FAILED,
        /** Its microVM runs, and it has no Node. */
        BOOTED,
        RUNNING
    }

    final Layout layout;
    private final Map<ObjectKey, CapiObject> stored = new LinkedHashMap<>();
    private int uids;

    Lab(Layout layout) {
        this.layout = layout;
    }

    /** Creates the cluster with all its machines running. They are named {@code lab-general-1} and so on. */
    Lab running(ClusterBlueprint blueprint) {
        created(blueprint);
        snapshot().groups().forEach(group -> rolledOut(group.owner().name()));
        return initialized();
    }

    /** Creates the cluster, which has no machines yet. */
    Lab created(ClusterBlueprint blueprint) {
        return applied(blueprint).hostsPublished().edit(Kind.CONTROL_PLANE, LEADERS, "status: {observedGeneration: 1}");
    }

    Lab initialized() {
        return change(Kind.CONTROL_PLANE, LEADERS, tree -> tree.withAt(true, StatusField.INITIALIZED.path(layout)));
    }

    /** Copies the list of hosts to the Cluster's status. */
    Lab hostsPublished() {
        Tree.Builder domains = Tree.builder();
        new MicrovmClusterView(get(Kind.MICROVM_CLUSTER, "lab"))
                .hosts()
                .forEach((host, allowed) -> domains.put(host, Tree.of("controlPlane", allowed)));
        Object published = layout.failureDomains(domains.build());
        return change(Kind.CLUSTER, "lab", tree -> tree.withAt(published, "status", "failureDomains"));
    }

    /** Replaces a group's machines by as many running ones as it wants. */
    Lab rolledOut(String name) {
        Group group = group(name);
        group.members().forEach(member -> stored.remove(ObjectKey.of(member.machine())));
        int size = group.owner().desiredReplicas();
        for (int i = 0; i < size; i++) {
            machine(name, Stage.RUNNING);
        }
        return change(
                kindOf(name),
                name,
                tree -> tree.withAt(1, "status", "observedGeneration")
                        .withAt(size, "status", "replicas")
                        .withAt(size, StatusField.UP_TO_DATE_REPLICAS.path(layout)));
    }

    /** Adds a machine on the first host, as its group would make it now. */
    Lab machine(String groupName, Stage stage) {
        CapiObject owner = group(groupName).owner();
        String name = groupName + "-" + (group(groupName).members().size() + 1);
        Tree labels =
                owner.is(Kind.DEPLOYMENT) ? Tree.of(Keys.DEPLOYMENT_NAME, groupName) : Tree.of(Keys.CONTROL_PLANE, "");
        String id = "microvm://" + Blueprints.HOST_A + "/" + name;
        Tree machine = blank(Kind.MACHINE, name)
                .withAt(labels, "metadata", "labels")
                .withAt(2, "metadata", "generation")
                .withAt(owner.version(), "spec", "version")
                .withAt(Blueprints.HOST_A, "spec", "failureDomain")
                .withAt(name, "spec", "infrastructureRef", "name");
        Tree microvm = blank(Kind.MICROVM_MACHINE, name)
                .withAt(2, "metadata", "generation")
                .withAt(owner.infrastructureName(), "metadata", "annotations", Keys.CLONED_FROM_NAME);
        if (stage != Stage.WAITING) {
            microvm = microvm.withAt(List.of(Keys.MICROVM_FINALIZER), "metadata", "finalizers");
        }
        if (stage.compareTo(Stage.PENDING) >= 0) {
            microvm = microvm.withAt(id, "spec", "providerID")
                    .withAt(stage == Stage.FAILED ? "failed" : "pending", "status", "vmState");
        }
        if (stage.compareTo(Stage.BOOTED) >= 0) {
            microvm = microvm.withAt("running", "status", "vmState");
            machine = machine.withAt(id, "spec", "providerID").withAt(name, "spec", "bootstrap", "dataSecretName");
        }
        if (stage == Stage.RUNNING) {
            machine = machine.withAt(layout.nodeReference(name), "status", "nodeRef");
        }
        if (owner.is(Kind.DEPLOYMENT)) {
            Tree set = blank(Kind.MACHINE_SET, name).with("spec", owner.tree().get("spec"));
            put(set.withAt(List.of(Kind.DEPLOYMENT.reference(layout, groupName)), "metadata", "ownerReferences"));
            machine = machine.withAt(List.of(Kind.MACHINE_SET.reference(layout, name)), "metadata", "ownerReferences");
        }
        return put(machine).put(microvm);
    }

    /** Makes every object anew from its copy, as a move does, and lets the control plane's controller look once. */
    Lab restored() {
        stored.replaceAll((key, object) -> new CapiObject(object.tree()
                .without("status")
                .without("metadata", "managedFields")
                .withAt(1, "metadata", "generation")));
        return edit(Kind.CONTROL_PLANE, LEADERS, "status: {observedGeneration: 1}");
    }

    /** Merges YAML into an object as another manager, and creates the object if need be. */
    Lab edit(Kind kind, String name, String yaml) {
        return change(kind, name, tree -> MergePatch.apply(tree, Yaml.readTree(yaml)));
    }

    Lab deleting(Kind kind, String name) {
        return edit(kind, name, "metadata: {deletionTimestamp: '2026-01-02T00:00:00Z'}");
    }

    Lab change(Kind kind, String name, UnaryOperator<Tree> change) {
        CapiObject found = stored.get(ObjectKey.of(kind, NAMESPACE, name));
        return put(change.apply(found == null ? blank(kind, name) : found.tree()));
    }

    Lab changeAll(UnaryOperator<Tree> change) {
        stored.replaceAll((key, object) -> new CapiObject(change.apply(object.tree())));
        return this;
    }

    Lab remove(Kind kind, String name) {
        stored.remove(ObjectKey.of(get(kind, name)));
        return this;
    }

    Lab put(Tree object) {
        CapiObject read = new CapiObject(object);
        Tree known = MergePatch.apply(
                Tree.of("metadata", Tree.of("uid", "uid-" + ++uids, "creationTimestamp", "2026-01-01T00:00:00Z")),
                object);
        stored.put(ObjectKey.of(read), new CapiObject(known));
        return this;
    }

    CapiObject get(Kind kind, String name) {
        return requireNonNull(stored.get(ObjectKey.of(kind, NAMESPACE, name)), name);
    }

    Manifests render(ClusterBlueprint blueprint) {
        return blueprint.render(layout.version());
    }

    Goal goal(ClusterBlueprint blueprint) {
        return Goal.ofObjects(GivenObjects.of(render(blueprint), NAMESPACE, object -> true), true);
    }

    Planned plan(ClusterBlueprint blueprint) {
        return plan(goal(blueprint));
    }

    Planned plan(Manifests manifests) {
        Predicate<CapiObject> isNamespaced = object -> !ObjectKey.of(object).isNamespace();
        return plan(Goal.ofObjects(GivenObjects.of(manifests, NAMESPACE, isNamespaced), false));
    }

    Planned plan(Upgrade upgrade) {
        Upgrades.requireUsable(upgrade, snapshot());
        return plan(Goal.ofUpgrade(upgrade, left()));
    }

    /** Plans what an earlier step has left. */
    Planned next() {
        return plan(left().orElseThrow());
    }

    Lab applied(ClusterBlueprint blueprint) {
        return take(plan(blueprint));
    }

    Lab applied(Manifests manifests) {
        return take(plan(manifests));
    }

    Lab upgraded(Upgrade upgrade) {
        return take(plan(upgrade));
    }

    /** Makes a step's writes, and leaves its notes. */
    Lab take(Planned planned) {
        for (Write write : planned.step().writes()) {
            if (write.verb() == Write.Verb.DELETE) {
                stored.remove(write.key());
            } else {
                put(
                        write.verb() == Write.Verb.APPLY
                                ? Applies.stored(write)
                                : write.object().tree());
            }
        }
        return noted(new Notes(
                "", List.of(), planned.step().inventory(), planned.step().after()));
    }

    Lab noted(Notes notes) {
        return change(Kind.CLUSTER, "lab", tree -> MergePatch.apply(tree, notes.toPatch()));
    }

    private Planned plan(Goal goal) {
        List<CapiObject> marked = stored.values().stream()
                .filter(object -> goal.whole() && !Ownership.marksOn(object).isEmpty())
                .filter(object -> !object.is(Kind.CLUSTER))
                .toList();
        ClusterState state = new ClusterState(
                snapshot(), Map.copyOf(stored), marked, all(Kind.MICROVM_CLUSTER), all(Kind.SECRET), List.of(), false);
        List<Desired> objects = DesiredObjects.of(state, goal);
        return new Planned(objects, Planner.plan(state, goal, objects, Applies.dryRuns(objects, state, goal)));
    }

    private Optional<Goal> left() {
        return Pending.on(snapshot().cluster()).rest(NAMESPACE).map(Pending.Rest::goal);
    }

    private ClusterSnapshot snapshot() {
        return ClusterSnapshot.of(
                NAMESPACE,
                "lab",
                kind -> all(kind).stream().map(CapiObject::tree).toList());
    }

    private List<CapiObject> all(Kind kind) {
        return stored.values().stream().filter(object -> object.is(kind)).toList();
    }

    private Group group(String name) {
        return snapshot().groups().stream()
                .filter(group -> group.owner().name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static Kind kindOf(String group) {
        return group.equals(LEADERS) ? Kind.CONTROL_PLANE : Kind.DEPLOYMENT;
    }

    private Tree blank(Kind kind, String name) {
        return Tree.of(
                "apiVersion", kind.apiVersion(layout),
                "kind", kind.kind(),
                "metadata", Tree.of("name", name, "namespace", NAMESPACE));
    }
}
