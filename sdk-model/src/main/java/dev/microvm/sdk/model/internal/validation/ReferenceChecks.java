package dev.microvm.sdk.model.internal.validation;

import dev.microvm.sdk.model.internal.clusterapi.node.Cni;
import dev.microvm.sdk.model.internal.clusterapi.view.ClusterField;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.clusterapi.view.MachineField;
import dev.microvm.sdk.model.internal.clusterapi.view.ResourceSetField;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.support.text.Spelling;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The rules for how the objects of a set name each other. */
final class ReferenceChecks {
    private static final List<Kind> REFERRERS =
            List.of(Kind.CLUSTER, Kind.CONTROL_PLANE, Kind.DEPLOYMENT, Kind.MACHINE_SET, Kind.MACHINE);

    static final List<Check> ALL = List.of(
            Check.of("duplicate-object", "No object is given twice.", ReferenceChecks::duplicates),
            Check.of(
                    "reference-kind",
                    "A reference names a kind that can stand in its place, and that kind's group.",
                    REFERRERS,
                    ReferenceChecks::kinds),
            Check.of("reference-missing", "What an object refers to is among the files.", ReferenceChecks::missing),
            Check.of(
                    "no-owner",
                    "A Cluster refers to each MicrovmCluster and control plane, and a Machine to each MicrovmMachine.",
                    List.of(Kind.MICROVM_CLUSTER, Kind.CONTROL_PLANE, Kind.MICROVM_MACHINE),
                    ReferenceChecks::owners),
            Check.of("resource-set-unused", "A ClusterResourceSet selects a Cluster.", ReferenceChecks::unusedSets),
            Check.of("no-cni", "Something installs a network plugin.", List.of(Kind.CLUSTER), ReferenceChecks::cni));

    private ReferenceChecks() {}

    /** Returns the message for an object that is not among the files. */
    static String absent(Key key, Inventory objects) {
        String hint = objects.namesake(key)
                .map(other -> "; the one in namespace " + other.namespace() + " does not count")
                .orElseGet(() -> Spelling.suggestion(
                        key.name(),
                        objects.named(key.kind()).stream()
                                .limit(Spelling.MOST_CANDIDATES)
                                .map(other -> other.key().name())
                                .toList()));
        return key + " is not among these objects; add it unless namespace " + key.namespace() + " has it already"
                + hint;
    }

    private static void duplicates(Check.Scope scope) {
        Map<Key, Subject> first = new HashMap<>();
        for (Subject subject : scope.objects().subjects()) {
            Subject earlier = subject.key().name().isEmpty() ? null : first.putIfAbsent(subject.key(), subject);
            if (earlier != null) {
                scope.report(
                        !earlier.given().equals(subject.given()),
                        subject,
                        subject.at("metadata.name"),
                        "this object is also in " + earlier.item().document()
                                + ", which it would overwrite; rename or remove one");
            }
        }
    }

    private static void kinds(Subject subject, Check.Scope scope) {
        for (Field reference : Layout.references(subject.root())) {
            Key target = subject.target(reference);
            Kind expected = expectedKind(subject, reference);
            if (target.kind().equals(expected.kind())) {
                if (!target.group().equals(expected.group())) {
                    scope.error(
                            subject,
                            reference.child(subject.layout().groupKey()),
                            expected.kind() + " is in the group " + expected.group() + "; name that one");
                }
            } else if (Kind.named(target.kind()).isPresent()
                    || Spelling.closest(target.kind(), List.of(expected.kind())).isPresent()) {
                // Any other kind may be another provider's.
                scope.error(
                        subject,
                        reference.child("kind"),
                        target.kind() + " cannot stand here; write " + expected.kind());
            }
        }
    }

    private static Kind expectedKind(Subject subject, Field reference) {
        boolean infrastructure = reference.path().toString().endsWith("infrastructureRef");
        if (subject.is(Kind.CLUSTER)) {
            return infrastructure ? Kind.MICROVM_CLUSTER : Kind.CONTROL_PLANE;
        }
        if (subject.is(Kind.MACHINE)) {
            return infrastructure ? Kind.MICROVM_MACHINE : Kind.CONFIG;
        }
        return infrastructure ? Kind.MICROVM_TEMPLATE : Kind.CONFIG_TEMPLATE;
    }

    private static void missing(Check.Scope scope) {
        for (Subject subject : scope.objects().subjects()) {
            if (subject.served().isPresent() && Layout.of(subject.given()).isPresent()) {
                targetsOf(subject).forEach((field, key) -> {
                    if (!key.name().isEmpty()
                            && scope.objects().lacks(key)
                            && !scope.run().hasEnough(scope.rule(), false)) {
                        scope.warning(subject, field, absent(key, scope.objects()));
                    }
                });
            }
        }
    }

    /** Returns what an object of Cluster API names, by the field that holds the name. */
    static Map<Field, Key> targetsOf(Subject subject) {
        Map<Field, Key> targets = new LinkedHashMap<>();
        Key own = subject.key();
        for (Field reference : Layout.references(subject.root())) {
            targets.put(reference.child("name"), subject.target(reference));
        }
        for (Field name : List.of(subject.at(ClusterField.NAME_IN_MEMBER), subject.at(MachineField.CLUSTER_NAME))) {
            Key cluster = own.sibling(Kind.CLUSTER, name.string());
            if (!targets.containsValue(cluster)) {
                targets.put(name, cluster);
            }
        }
        for (Field resource : subject.at(ResourceSetField.RESOURCES).items()) {
            Field name = resource.child("name");
            targets.put(name, own.sibling(Key.CORE, resource.child("kind").string(), name.string()));
        }
        for (Field file : subject.at(KubeadmField.FILES).items()) {
            Field name = KubeadmField.FILE_SECRET.inItem(file, subject.layout()).child("name");
            targets.put(name, own.sibling(Kind.SECRET, name.string()));
        }
        return targets;
    }

    private static void owners(Subject subject, Check.Scope scope) {
        if (scope.objects().isWhole()
                && scope.objects().referrersOf(subject).isEmpty()
                && subject.at("metadata.ownerReferences").items().isEmpty()) {
            Kind owner = subject.is(Kind.MICROVM_MACHINE) ? Kind.MACHINE : Kind.CLUSTER;
            scope.warning(
                    subject,
                    subject.root(),
                    "no " + owner.kind()
                            + " among these objects refers to this object, and nothing happens to it until one does");
        }
    }

    private static void unusedSets(Check.Scope scope) {
        Inventory objects = scope.objects();
        Set<Subject> used = objects.all(Kind.CLUSTER)
                .flatMap(cluster -> objects.resourceSetsOf(cluster).stream())
                .collect(Collectors.toSet());
        objects.all(Kind.RESOURCE_SET)
                .filter(set -> objects.isWhole() && !used.contains(set))
                .forEach(set -> scope.warning(
                        set,
                        set.at(ResourceSetField.CLUSTER_SELECTOR),
                        "this selects no Cluster among these objects; give one in the same namespace the labels"));
    }

    private static void cni(Subject cluster, Check.Scope scope) {
        Inventory objects = scope.objects();
        // Without its control plane the input is only part of a cluster, and the rest may have a CNI.
        Optional<Subject> controlPlane = objects.controlPlaneOf(cluster);
        if (objects.isWhole()
                && controlPlane.filter(found -> !found.kubeadm().installsCni()).isPresent()
                && addonsOf(cluster, objects)
                        .noneMatch(key -> objects.find(key)
                                .map(addOn -> Cni.isIn(addOn.root().tree()))
                                .orElse(true))) {
            scope.warning(
                    cluster,
                    cluster.root(),
                    "nothing among these objects gives this cluster a network plugin (CNI), so its nodes stay NotReady;"
                            + " add one through a ClusterResourceSet, or install it once the API answers");
        }
    }

    /** Returns the ConfigMaps and Secrets that ClusterResourceSets apply to a cluster. */
    static Stream<Key> addonsOf(Subject cluster, Inventory objects) {
        return objects.resourceSetsOf(cluster).stream()
                .flatMap(set -> targetsOf(set).values().stream())
                .filter(key -> key.group().equals(Key.CORE) && !key.name().isEmpty());
    }
}
