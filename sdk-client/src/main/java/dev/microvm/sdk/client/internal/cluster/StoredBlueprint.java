package dev.microvm.sdk.client.internal.cluster;

import dev.microvm.sdk.client.internal.lifecycle.plan.Pruner;
import dev.microvm.sdk.client.internal.lifecycle.state.AppliedKinds;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSite;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSnapshot;
import dev.microvm.sdk.client.internal.lifecycle.state.Group;
import dev.microvm.sdk.client.internal.lifecycle.state.ObjectKey;
import dev.microvm.sdk.client.internal.lifecycle.state.Ownership;
import dev.microvm.sdk.client.internal.lifecycle.state.Pending;
import dev.microvm.sdk.client.internal.lifecycle.state.StateReader;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.blueprint.BlueprintImport;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.manifest.Manifests;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gathers the objects from which a stored cluster's blueprint is imported. */
record StoredBlueprint(ClusterSite site) {
    ClusterBlueprint read() {
        ClusterSnapshot snapshot = site.read();
        List<CapiObject> objects = new ArrayList<>(List.of(snapshot.cluster().orElseThrow(site::absent)));
        snapshot.infrastructure().ifPresent(objects::add);
        for (Group group : snapshot.groups()) {
            if (!group.owner().isDeleting()) {
                objects.add(group.owner());
                site.find(Kind.MICROVM_TEMPLATE, group.owner().infrastructureName())
                        .ifPresent(objects::add);
                site.find(Kind.CONFIG_TEMPLATE, group.owner().kubeadmConfigName())
                        .ifPresent(objects::add);
            }
        }
        objects.addAll(site.healthChecks());
        objects.addAll(applied(List.copyOf(objects)));
        BlueprintImport imported = BlueprintImport.of(Manifests.of(objects.stream()
                .map(object -> Unstructured.fromTree(object.tree()))
                .toList()));
        Stream.concat(imported.warnings().stream(), leftOut(snapshot, objects))
                .forEach(site.api().warnings());
        return imported.blueprint();
    }

    /**
     * Returns the other objects that apply wrote, which it would prune if the blueprint lacked them. Secrets that the
     * {@code core} objects refer to are left out, because they are never pruned.
     */
    private List<CapiObject> applied(List<CapiObject> core) {
        ObjectKey record = AppliedKinds.key(site.namespace(), site.name());
        Ownership ownership = new Ownership(site.namespace(), site.name());
        return new StateReader(site)
                .marked(AppliedKinds.in(site.find(Kind.CONFIG_MAP, record.name())), StateReader.NEVER_PRUNED).stream()
                        .filter(object -> ownership.owns(object)
                                && !object.isDeleting()
                                && !ObjectKey.of(object).equals(record))
                        .filter(object ->
                                !(ObjectKey.of(object).is(Kind.SECRET) && Pruner.isNamedBy(core, ObjectKey.of(object))))
                        .toList();
    }

    private Stream<String> leftOut(ClusterSnapshot snapshot, List<CapiObject> objects) {
        Set<ObjectKey> included = objects.stream().map(ObjectKey::of).collect(Collectors.toSet());
        Stream<String> sets = StateReader.list(site.resources(Kind.RESOURCE_SET)).stream()
                .filter(set -> set.selects(objects.get(0)) && !included.contains(ObjectKey.of(set)))
                .map(set -> set + " is left out, since apply did not write it and other clusters may use it");
        Stream<String> machines = snapshot.others().stream()
                .filter(member -> member.deploymentName().isEmpty())
                .map(member -> member.machine() + " is left out, since it belongs to no pool");
        Stream<String> steps = Pending.on(snapshot.cluster()).steps().stream()
                .map(step -> "The blueprint lacks a step that is yet to be taken: " + step);
        return Stream.of(sets, machines, steps).flatMap(Function.identity());
    }
}
