package dev.microvm.sdk.model.blueprint;

import dev.microvm.sdk.model.internal.clusterapi.admission.Webhooks;
import dev.microvm.sdk.model.internal.clusterapi.node.SuperAdminSwitch;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.ClusterField;
import dev.microvm.sdk.model.internal.clusterapi.view.Contents;
import dev.microvm.sdk.model.internal.clusterapi.view.GroupField;
import dev.microvm.sdk.model.internal.clusterapi.view.HostNotes;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.clusterapi.view.ProviderField;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.LinkedHashSet;
import java.util.Set;

/** Finds the patch that turns a rendered object into a stored one, leaving out what a server would fill in anyway. */
final class ImportPatches {
    private ImportPatches() {}

    /** Returns the patch, which is empty if the two objects are equivalent. */
    static Tree between(CapiObject rendered, CapiObject stored) {
        boolean isTemplate = stored.is(Kind.MICROVM_TEMPLATE) || stored.is(Kind.CONFIG_TEMPLATE);
        Tree wanted = comparable(stored);
        Tree patch = between(rendered.tree(), comparable(rendered), stored.tree(), wanted);
        // Only a template's content affects its machines, and a stored template with the same content keeps its name.
        return isTemplate ? patch.without("metadata") : patch;
    }

    private static Tree comparable(CapiObject given) {
        CapiObject object = given;
        if (object.is(Kind.CLUSTER)) {
            object = object.without(ClusterField.ENDPOINT)
                    .without(ClusterField.PAUSED)
                    .withAnnotation(ImportHints.ANNOTATION, "");
        } else if (object.is(Kind.CONTROL_PLANE)) {
            // Apply keeps this command in a control plane that has it, and adds it to no other.
            object = object.with(
                    KubeadmField.POST_COMMANDS,
                    object.strings(KubeadmField.POST_COMMANDS).stream()
                            .filter(command -> !command.equals(SuperAdminSwitch.OFF))
                            .toList());
        } else if (object.is(Kind.MICROVM_CLUSTER)) {
            // The blueprint has fields for all of this, and a patch of the host list would
            // override later changes to them.
            object = object.without(ProviderField.HOSTS).withAnnotation(HostNotes.CAPACITY, "");
        }
        Tree tree = Webhooks.mutate(object.without(GroupField.ROLLOUT_AFTER).tree(), null);
        for (Field reference : Layout.references(Field.root(tree))) {
            tree = reference.setIn(tree, Tree.of("kind", reference.child("kind").string()));
        }
        return tree.without("apiVersion")
                .without("metadata", "namespace")
                .without("metadata", "labels", Keys.CLUSTER_NAME);
    }

    /** Diffs the normalised forms {@code from} and {@code to}, but takes the patch's values from the stored object. */
    private static Tree between(Tree rendered, Tree from, Tree stored, Tree to) {
        Tree.Builder patch = Tree.builder();
        Set<String> keys = new LinkedHashSet<>(to.keySet());
        keys.addAll(from.keySet());
        for (String key : keys) {
            if (Contents.areSame(key, from.get(key), to.get(key))) {
                continue;
            }
            if (rendered.get(key) instanceof Tree child && to.get(key) instanceof Tree wanted) {
                patch.putUnlessEmpty(key, between(child, from.tree(key), stored.tree(key), wanted));
            } else {
                patch.put(key, to.get(key) == null ? null : stored.getOrDefault(key, to.get(key)));
            }
        }
        return patch.build();
    }
}
