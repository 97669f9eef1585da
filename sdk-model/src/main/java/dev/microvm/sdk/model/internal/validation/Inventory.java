package dev.microvm.sdk.model.internal.validation;

import dev.microvm.sdk.model.internal.clusterapi.view.ClusterField;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.clusterapi.view.MachineField;
import dev.microvm.sdk.model.internal.document.path.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The objects of one set of files, and the references between them. */
final class Inventory {
    private final List<Subject> subjects = new ArrayList<>();
    private final Map<Key, Subject> byKey = new HashMap<>();
    private final Map<String, List<Subject>> byKind = new HashMap<>();
    private final Map<Key, List<Subject>> referrers = new HashMap<>();
    private final Map<List<String>, Key> byKindAndName = new HashMap<>();
    private final ResourceSets<Subject> resourceSets = new ResourceSets<>();
    private final Predicate<Key> elsewhere;
    private final boolean whole;

    Inventory(Input input, Schemas schemas, Function<Key, Optional<Subject>> earlier) {
        input.items().forEach(item -> add(new Subject(item, schemas, earlier)));
        whole = input.whole();
        elsewhere = input.elsewhere();
    }

    private void add(Subject subject) {
        subjects.add(subject);
        byKey.put(subject.key(), subject);
        byKind.computeIfAbsent(subject.key().kind(), kind -> new ArrayList<>()).add(subject);
        byKindAndName.putIfAbsent(List.of(subject.key().kind(), subject.key().name()), subject.key());
        if (subject.is(Kind.RESOURCE_SET)) {
            resourceSets.add(subject.key().namespace(), ResourceSets.selectorOf(subject), subject);
        }
        for (Field reference : Layout.references(subject.root())) {
            referrers
                    .computeIfAbsent(subject.target(reference), key -> new ArrayList<>())
                    .add(subject);
        }
    }

    List<Subject> subjects() {
        return subjects;
    }

    /** Returns the objects of this kind, served or not, in any group. */
    List<Subject> named(String kind) {
        return byKind.getOrDefault(kind, List.of());
    }

    Stream<Subject> all(Kind kind) {
        return named(kind.kind()).stream().filter(subject -> subject.is(kind));
    }

    /** Returns the last document for an object, which is the one that takes effect. */
    Optional<Subject> find(Key key) {
        return Optional.ofNullable(byKey.get(key));
    }

    /** Tells whether every document could be read. If not, an object that seems to be missing may well be there. */
    boolean isWhole() {
        return whole;
    }

    boolean lacks(Key key) {
        return whole && !byKey.containsKey(key) && !elsewhere.test(key);
    }

    /** Returns an object of the same kind and name in another namespace. */
    Optional<Key> namesake(Key key) {
        return Optional.ofNullable(byKindAndName.get(List.of(key.kind(), key.name())))
                .filter(other -> !other.namespace().equals(key.namespace()));
    }

    /** Returns the ClusterResourceSets that select a Cluster. */
    List<Subject> resourceSetsOf(Subject cluster) {
        return resourceSets.selecting(cluster.key().namespace(), ResourceSets.labelsOf(cluster));
    }

    /** Returns what refers to an object. For a document that a later one overwrites, it returns only the first. */
    List<Subject> referrersOf(Subject subject) {
        List<Subject> all = referrers.getOrDefault(subject.key(), List.of());
        return all.isEmpty() || subject.equals(byKey.get(subject.key())) ? all : all.subList(0, 1);
    }

    /** Returns what a reference names, if that is in the set and of the expected kind. */
    Optional<Subject> follow(Subject from, Field reference, Kind kind) {
        return find(from.target(reference)).filter(target -> target.is(kind));
    }

    /** Returns the Cluster that an object names, or the one that refers to it. */
    Optional<Subject> clusterOf(Subject subject) {
        Field name = subject.at(ClusterField.NAME_IN_MEMBER);
        return name.isPresent()
                ? find(subject.key().sibling(Kind.CLUSTER, name.string()))
                : referrersOf(subject).stream()
                        .filter(referrer -> referrer.is(Kind.CLUSTER))
                        .findFirst();
    }

    Optional<Subject> infrastructureOf(Subject cluster) {
        return follow(cluster, cluster.at(ClusterField.INFRASTRUCTURE_REF), Kind.MICROVM_CLUSTER);
    }

    Optional<Subject> controlPlaneOf(Subject cluster) {
        return follow(cluster, cluster.at(ClusterField.CONTROL_PLANE_REF), Kind.CONTROL_PLANE);
    }

    /** Returns the MicrovmMachineTemplate or MicrovmMachine behind an object that makes machines or is one. */
    Optional<Subject> microvmsOf(Subject owner) {
        return find(owner.target(MachineField.INFRASTRUCTURE_REF.in(owner.root())))
                .filter(target -> target.is(Kind.MICROVM_TEMPLATE) || target.is(Kind.MICROVM_MACHINE));
    }
}
