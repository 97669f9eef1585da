package dev.microvm.sdk.model.blueprint;

import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.error.Violation;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.document.tree.ContentHash;
import dev.microvm.sdk.model.internal.document.tree.MergePatch;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Limits;
import dev.microvm.sdk.model.internal.kubernetes.catalog.Kinds;
import dev.microvm.sdk.model.internal.kubernetes.meta.ApiVersions;
import dev.microvm.sdk.model.internal.support.text.Summaries;
import dev.microvm.sdk.model.manifest.Manifests;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Collects the objects of one blueprint, giving each its metadata and its patches. */
final class RenderedObjects {
    private static final int HASH_BYTES = 4;

    /** The kinds that a patch may rename, because clusters that other tools made name these objects differently. */
    private static final Set<Kind> RENAMEABLE = Set.of(Kind.MICROVM_CLUSTER, Kind.CONTROL_PLANE, Kind.DEPLOYMENT);

    private final ClusterBlueprint blueprint;
    private final Layout layout;
    private final List<Resource> objects = new ArrayList<>();
    private final Set<String> patchable = new LinkedHashSet<>();
    /** The positions of the patches for this version, by their target. */
    private final Map<String, List<Integer>> patches = new LinkedHashMap<>();

    private final Limits limits = new Limits();
    private final List<Violation> violations = new ArrayList<>();

    RenderedObjects(ClusterBlueprint blueprint, Layout layout) {
        this.blueprint = blueprint;
        this.layout = layout;
        for (int i = 0; i < blueprint.patches().size(); i++) {
            ObjectPatch patch = blueprint.patches().get(i);
            if (patch.isFor(layout.version())) {
                patches.computeIfAbsent(patch.kind() + " " + patch.name(), target -> new ArrayList<>())
                        .add(i);
            }
        }
    }

    /** Returns the name that an object has once it is patched. */
    String patchedName(Kind kind, String name) {
        return patches.getOrDefault(kind.kind() + " " + name, List.of()).stream()
                .map(i -> Tree.from(blueprint.patches().get(i).changes()).string("metadata", "name"))
                .filter(other -> !other.isEmpty() && RENAMEABLE.contains(kind))
                .reduce(name, (earlier, later) -> later);
    }

    /** Adds an object, and returns a reference to it. */
    Tree add(Kind kind, String name, Tree content) {
        keep(Kinds.read(patched(kind, name, content)));
        return reference(kind, patchedName(kind, name));
    }

    /** Adds a template under a name that ends in a hash of its spec, and returns a reference to it. */
    Tree addTemplate(Kind kind, String baseName, Map<String, ?> spec) {
        Tree template = patched(kind, baseName, Tree.EMPTY.withAt(spec, "spec", "template", "spec"));
        String name = baseName + "-" + ContentHash.of(template.get("spec"), HASH_BYTES);
        keep(Kinds.read(template.withAt(name, "metadata", "name")));
        return reference(kind, name);
    }

    private void keep(Resource object) {
        BlueprintRules.count(blueprint, object, limits);
        objects.add(object);
    }

    Manifests finish() {
        String known = Summaries.shorten(String.join(", ", patchable));
        patches.forEach((target, positions) -> {
            if (!patchable.contains(target)) {
                positions.forEach(i -> refuse(i, "there is no " + target + "; the objects are " + known));
            }
        });
        blueprint.extraObjects().ifPresent(this::addExtraObjects);
        if (!violations.isEmpty()) {
            throw BlueprintRules.invalid(blueprint, violations);
        }
        return Manifests.of(objects);
    }

    /**
     * Adds the extra objects, which keep their own labels. Setting the namespace is safe even for a cluster-scoped
     * kind, because the server ignores it there.
     */
    private void addExtraObjects(String yaml) {
        Set<String> taken =
                objects.stream().map(RenderedObjects::address).collect(Collectors.toCollection(HashSet::new));
        for (Resource given : Manifests.parse(yaml).resources()) {
            Resource object = blueprint
                    .namespace()
                    .filter(unused -> given.namespace().isEmpty())
                    .map(namespace -> Kinds.read(Tree.from(given.toTree()).withAt(namespace, "metadata", "namespace")))
                    .orElse(given);
            if (!taken.add(address(object))) {
                violations.add(Violation.of(
                        "extraObjects",
                        BlueprintRules.CODE,
                        "there is a " + object.kind() + " " + object.name()
                                + " already; to change a rendered object, use a patch"));
            }
            objects.add(object);
        }
    }

    private static String address(Resource object) {
        return ApiVersions.group(object.apiVersion()) + " " + CapiObject.of(object);
    }

    private Tree patched(Kind kind, String name, Tree content) {
        Tree head = Tree.of(
                "apiVersion",
                kind.apiVersion(layout),
                "kind",
                kind.kind(),
                "metadata",
                metadata(patchedName(kind, name)));
        Tree object = MergePatch.apply(head, content);
        String target = kind.kind() + " " + name;
        patchable.add(target);
        for (int i : patches.getOrDefault(target, List.of())) {
            Tree changed = MergePatch.apply(
                    object, Tree.from(blueprint.patches().get(i).changes()));
            if (identity(changed).equals(identity(object))) {
                object = changed;
            } else {
                refuse(i, "a patch cannot change this object's type, name, namespace or cluster label");
            }
        }
        return object;
    }

    /**
     * Returns a reference, with the namespace in v1beta1. Otherwise a webhook would add it, and a later server-side
     * apply would conflict on the reference.
     */
    private Tree reference(Kind kind, String name) {
        Tree reference = kind.reference(layout, name);
        return blueprint
                .namespace()
                .filter(unused -> layout.referencesHaveNamespace())
                .map(namespace -> reference.with("namespace", namespace))
                .orElse(reference);
    }

    private Tree metadata(String name) {
        return Tree.builder()
                .put("name", name)
                .putUnlessEmpty("namespace", blueprint.namespace().orElse(null))
                .put("labels", Tree.from(blueprint.labels()).with(Keys.CLUSTER_NAME, blueprint.name()))
                .build();
    }

    private static List<String> identity(Tree tree) {
        CapiObject object = new CapiObject(tree);
        return List.of(tree.string("apiVersion"), object.toString(), object.label(Keys.CLUSTER_NAME));
    }

    private void refuse(int patch, String message) {
        if (violations.size() < Limits.MAX_PROBLEMS) {
            violations.add(Violation.of("patches[" + patch + "]", BlueprintRules.CODE, message));
        }
    }
}
