package dev.microvm.sdk.client.internal.lifecycle.plan;

import dev.microvm.sdk.client.internal.lifecycle.state.ClusterState;
import dev.microvm.sdk.client.internal.lifecycle.state.Group;
import dev.microvm.sdk.client.internal.lifecycle.state.ObjectKey;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Contents;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Points each group at a template that its machines already use, if that has the desired content. Cluster API compares
 * templates by name alone, so a new name would replace every machine.
 */
final class TemplateReuse {
    private final ClusterState state;
    private final Map<ObjectKey, CapiObject> given = new HashMap<>();
    private final Set<ObjectKey> replaced = new HashSet<>();

    private TemplateReuse(List<Desired> objects, ClusterState state) {
        this.state = state;
        objects.forEach(desired -> given.put(desired.key(), desired.object()));
    }

    static List<Desired> keepEqualTemplates(List<Desired> objects, ClusterState state) {
        TemplateReuse reuse = new TemplateReuse(objects, state);
        List<Desired> pointed = objects.stream().map(reuse::point).toList();
        List<CapiObject> all = pointed.stream().map(Desired::object).toList();
        return pointed.stream()
                .filter(desired -> !reuse.replaced.contains(desired.key())
                        || desired.stored().isPresent()
                        || Pruner.isNamedBy(all, desired.key()))
                .toList();
    }

    private Desired point(Desired desired) {
        Optional<Group> group =
                state.group(desired.key()).filter(found -> !found.owner().isDeleting());
        if (group.isEmpty() || !desired.key().makesMachines()) {
            return desired;
        }
        CapiObject owner = desired.object();
        owner = equalTo(
                        Kind.MICROVM_TEMPLATE,
                        owner.infrastructureName(),
                        group.get().machineTemplatesInUse())
                .map(owner::withInfrastructureName)
                .orElse(owner);
        owner = equalTo(Kind.CONFIG_TEMPLATE, owner.bootstrapName(), group.get().configTemplatesInUse())
                .map(owner::withBootstrapName)
                .orElse(owner);
        return desired.with(owner.tree());
    }

    /** Returns the first template in use with the desired template's content, unless it is that template itself. */
    private Optional<String> equalTo(Kind kind, String wantedName, List<String> inUse) {
        ObjectKey wanted = ObjectKey.of(kind, state.snapshot().namespace(), wantedName);
        CapiObject content = given.get(wanted);
        if (content == null) {
            return Optional.empty();
        }
        Optional<String> equal = inUse.stream()
                .flatMap(name -> state.find(kind, name).stream())
                .filter(stored -> !stored.isDeleting()
                        && hasContent(stored, content)
                        && hasContent(given.getOrDefault(ObjectKey.of(stored), stored), content))
                .map(CapiObject::name)
                .findFirst()
                .filter(name -> !name.equals(wantedName));
        equal.ifPresent(name -> replaced.add(wanted));
        return equal;
    }

    private static boolean hasContent(CapiObject template, CapiObject wanted) {
        return Contents.areEqual(template.tree().tree("spec"), wanted.tree().tree("spec"));
    }
}
