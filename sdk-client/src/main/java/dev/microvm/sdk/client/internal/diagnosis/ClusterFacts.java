package dev.microvm.sdk.client.internal.diagnosis;

import dev.microvm.sdk.client.internal.http.KindNotServedException;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSite;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSnapshot;
import dev.microvm.sdk.client.internal.lifecycle.state.Group;
import dev.microvm.sdk.client.internal.lifecycle.state.Member;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.ForbiddenException;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.ControlPlaneRef;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.ResourceSetView;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.validation.Finding;
import dev.microvm.sdk.model.validation.Layer;
import dev.microvm.sdk.model.validation.Severity;
import dev.microvm.sdk.model.validation.Validator;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The objects of one cluster that the caller could read. An object that could not be read is never reported as missing.
 */
final class ClusterFacts {
    private final Inquiry inquiry;
    private final ClusterSite site;
    private final Supplier<Validator> validator;
    private final Set<Kind> hidden = EnumSet.noneOf(Kind.class);
    private final Map<String, Optional<CapiObject>> fetched = new HashMap<>();
    private final Map<Kind, Optional<List<CapiObject>>> listed = new EnumMap<>(Kind.class);
    private final ClusterSnapshot snapshot;
    private @Nullable List<Finding> findings;

    ClusterFacts(Inquiry inquiry, ClusterSite site, Supplier<Validator> validator) {
        this.inquiry = inquiry;
        this.site = site;
        this.validator = validator;
        this.snapshot = ClusterSnapshot.of(site.namespace(), site.name(), this::list, this::healthChecks);
    }

    private List<Tree> list(Kind kind, Optional<CapiObject> cluster) {
        String shownAs = kind == Kind.CONTROL_PLANE ? ControlPlaneRef.kindOf(cluster) : kind.kind();
        return read(kind, shownAs, () -> site.list(kind, cluster)).orElse(List.of());
    }

    /** Reads the cluster anew. */
    ClusterFacts again() {
        return new ClusterFacts(inquiry, site, validator);
    }

    ClusterSnapshot snapshot() {
        return snapshot;
    }

    boolean couldRead(Kind... kinds) {
        return Collections.disjoint(hidden, List.of(kinds));
    }

    boolean isDeleting() {
        return snapshot.cluster().map(CapiObject::isDeleting).orElse(true);
    }

    /** Returns the objects of the snapshot, owners first. */
    List<CapiObject> objects() {
        return Stream.of(
                        snapshot.cluster().stream(),
                        snapshot.infrastructure().stream(),
                        snapshot.groups().stream().map(Group::owner),
                        snapshot.machineSets().stream(),
                        snapshot.machines().stream().map(Member::machine),
                        snapshot.microvms().stream())
                .flatMap(Function.identity())
                .toList();
    }

    /** Returns the machines that are not being deleted. */
    List<Member> staying() {
        return snapshot.machines().stream()
                .filter(member -> !member.machine().isDeleting())
                .toList();
    }

    Optional<CapiObject> find(Kind kind, String name) {
        return fetched.computeIfAbsent(
                kind + " " + name,
                unused -> read(kind, () -> site.find(kind, name)).flatMap(Function.identity()));
    }

    /** Tells whether the named object is known not to exist. It is false for an empty name. */
    boolean isMissing(Kind kind, String name) {
        return !name.isEmpty() && find(kind, name).isEmpty() && couldRead(kind);
    }

    /** Tells whether a Node of this name belongs to a Machine, or is about to. */
    boolean hasMachineFor(String node) {
        return snapshot.machines().stream()
                .map(Member::machine)
                .anyMatch(machine -> node.equals(machine.nodeName()) || node.equals(machine.infrastructureName()));
    }

    /** Returns the ClusterResourceSets that select the cluster. */
    List<ResourceSetView> resourceSets() {
        return listOnce(
                        Kind.RESOURCE_SET,
                        () -> ifServed(this::listResourceSets).orElse(List.of()))
                .orElse(List.of())
                .stream()
                .filter(set -> snapshot.cluster().filter(set::selects).isPresent())
                .map(ResourceSetView::new)
                .toList();
    }

    /**
     * Lists the ClusterResourceSets that may select the cluster. Any set could, but the cluster's binding names those
     * that do, so other clusters' sets need not be read.
     */
    private List<CapiObject> listResourceSets() {
        Resources<Unstructured> sets = site.resources(Kind.RESOURCE_SET);
        Map<String, Unstructured> found = new TreeMap<>();
        Consumer<Resources<Unstructured>> add = some -> some.list().forEach(set -> found.put(set.name(), set));
        add.accept(sets.withLabel(Keys.CLUSTER_NAME, site.name()));
        Optional<List<String>> bound;
        try {
            bound = findBinding().map(ResourceSetView::setsIn);
        } catch (ForbiddenException e) {
            bound = Optional.empty();
        }
        bound.ifPresentOrElse(
                names -> names.stream()
                        .filter(name -> !found.containsKey(name))
                        .forEach(name -> add.accept(sets.withFieldSelector("metadata.name=" + name))),
                () -> add.accept(sets.withLabelSelector("!" + Keys.CLUSTER_NAME)));
        return found.values().stream().map(CapiObject::of).toList();
    }

    private Optional<Tree> findBinding() {
        Resources<Unstructured> bindings =
                site.api().resources(ResourceSetView.bindingType(site.layout())).inNamespace(site.namespace());
        return ifServed(() -> bindings.find(site.name()))
                .flatMap(Function.identity())
                .map(binding -> Tree.from(binding.toTree()));
    }

    /** Returns the ClusterResourceSetBinding that records the applied add-ons, or an empty tree if none can be read. */
    Tree resourceSetBinding() {
        return inquiry.ifAllowed("ClusterResourceSetBindings in " + site.namespace(), this::findBinding)
                .flatMap(Function.identity())
                .orElse(Tree.EMPTY);
    }

    /** Returns the cluster's MachineHealthChecks, or nothing if the caller may not read them. */
    Optional<List<CapiObject>> healthChecks() {
        return listOnce(Kind.HEALTH_CHECK, site::healthChecks);
    }

    /** Returns the KubeadmConfigs that machines wait for. With no such machine, it reads nothing. */
    List<CapiObject> configsWithoutData() {
        Set<String> names = staying().stream()
                .filter(member -> !member.view().hasBootstrapData())
                .map(member -> member.machine().kubeadmConfigName())
                .filter(name -> !name.isEmpty())
                .collect(Collectors.toSet());
        if (names.isEmpty()) {
            return List.of();
        }
        Supplier<List<CapiObject>> all =
                () -> site.list(Kind.CONFIG).stream().map(CapiObject::new).toList();
        return listOnce(Kind.CONFIG, all).orElse(List.of()).stream()
                .filter(config -> names.contains(config.name()))
                .toList();
    }

    /** Returns the validator's errors for one object, which is validated together with the cluster's other objects. */
    List<String> mistakesIn(Kind kind, String name) {
        return findingsIn(kind, name)
                .filter(finding -> finding.severity().equals(Severity.ERROR))
                .map(ClusterFacts::describe)
                .toList();
    }

    Stream<Finding> findingsIn(Kind kind, String name) {
        if (findings == null) {
            findings = validate();
        }
        return findings.stream()
                .filter(finding ->
                        finding.kind().equals(kind.kind()) && finding.name().equals(name));
    }

    static String describe(Finding finding) {
        return finding.kind() + " " + finding.name() + ", " + finding.field() + ": " + finding.message();
    }

    private List<Finding> validate() {
        return validator.get().validate(snapshot.written(this::find)).findings().stream()
                .filter(finding ->
                        List.of(Layer.HOST, Layer.CLUSTER, Layer.GUEST).contains(finding.layer()))
                .toList();
    }

    private Optional<List<CapiObject>> listOnce(Kind kind, Supplier<List<CapiObject>> list) {
        return listed.computeIfAbsent(kind, unused -> read(kind, list));
    }

    private static <T> Optional<T> ifServed(Supplier<T> read) {
        try {
            return Optional.of(read.get());
        } catch (KindNotServedException e) {
            return Optional.empty();
        }
    }

    private <T> Optional<T> read(Kind kind, Supplier<T> read) {
        return read(kind, kind.kind(), read);
    }

    private <T> Optional<T> read(Kind kind, String shownAs, Supplier<T> read) {
        Optional<T> result = inquiry.ifAllowed(shownAs + "s in " + site.namespace(), read);
        if (result.isEmpty()) {
            hidden.add(kind);
        }
        return result;
    }
}
