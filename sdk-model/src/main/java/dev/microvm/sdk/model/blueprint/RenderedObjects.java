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
import dev.microvm.sdk.model.internal.kubernetes.catalog.Kinds;
import dev.microvm.sdk.model.manifest.Manifests;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Collects the objects of one blueprint, giving each its metadata and its patches. */
final class RenderedObjects {
    private static final int HASH_BYTES = 4;

    private final ClusterBlueprint blueprint;
    private final Layout layout;
    private final List<Resource> objects = new ArrayList<>();
    private final Set<String> patchable = new LinkedHashSet<>();
    private final List<Violation> violations = new ArrayList<>();

    RenderedObjects(ClusterBlueprint blueprint, Layout layout) {
        this.blueprint = blueprint;
        this.layout = layout;
    }

    CapiObject blank(Kind kind) {
return kind.blank(layout);
}

/** Adds an object, and returns a reference to it. */
    Tree add(Kind kind, String name, Tree content) {
        objects.add(Kinds.read(patched(kind, name, content)));
        return reference(kind, name);
    }

    /** Adds a template under a name that ends in a hash of its spec, and returns a reference to it. */
    Tree addTemplate(Kind kind, String baseName, Map<String, ?> spec) {
        Tree template = patched(kind, baseName, Tree.EMPTY.withAt(spec, "spec", "template", "spec"));
        String name = baseName + "-" + ContentHash.of(template.get("spec"), HASH_BYTES);
        objects.add(Kinds.read(template.withAt(name, "metadata", "name")));
        return reference(kind, name);
    }

    Manifests finish() {
        for (int i = 0; i < blueprint.patches().size(); i++) {
            String target = target(blueprint.patches().get(i));
            if (!patchable.contains(target)) {
                refuse(i, "there is no " + target + "; the objects are " + String.join(", ", patchable));
            }
        }
        if (!violations.isEmpty()) {
            throw BlueprintRules.invalid(blueprint, violations);
        }
        return Manifests.of(objects);
    }

    private Tree patched(Kind kind, String name, Tree content) {
        Tree head = Tree.of("apiVersion", kind.apiVersion(layout), "kind", kind.kind(), "metadata", metadata(name));
        Tree object = MergePatch.apply(head, content);
        String target = kind.kind() + " " + name;
        patchable.add(target);
        for (int i = 0; i < blueprint.patches().size(); i++) {
            ObjectPatch patch = blueprint.patches().get(i);
            if (target(patch).equals(target)) {
                Tree changed = MergePatch.apply(object, Tree.from(patch.changes()));
                if (identity(changed).equals(identity(object))) {
                    object = changed;
                } else {
                    refuse(i, "a patch cannot change an object's type, name, namespace or cluster label");
                }
            }
        }
        return object;
    }

    /** A v1beta1 webhook would add the namespace, and a later server-side apply would then conflict on the reference. */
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

    private static String target(ObjectPatch patch) {
        return patch.kind() + " " + patch.name();
    }

    private void refuse(int patch, String message) {
        violations.add(Violation.of("patches[" + patch + "]", BlueprintRules.CODE, message));
    }
}
