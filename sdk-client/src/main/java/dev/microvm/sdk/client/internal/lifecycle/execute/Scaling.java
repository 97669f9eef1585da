package dev.microvm.sdk.client.internal.lifecycle.execute;

import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSite;
import dev.microvm.sdk.client.internal.lifecycle.state.Goal;
import dev.microvm.sdk.client.internal.lifecycle.state.Notes;
import dev.microvm.sdk.client.internal.lifecycle.state.ObjectKey;
import dev.microvm.sdk.client.internal.lifecycle.state.Pending;
import dev.microvm.sdk.client.internal.lifecycle.state.StateReader;
import dev.microvm.sdk.client.resource.Patch;
import dev.microvm.sdk.model.error.ConflictException;
import dev.microvm.sdk.model.error.ForbiddenException;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Scales a control plane or a pool. That is a single write to one field, so it does not need the {@link Turn}, and it
 * does not have the permissions to take it.
 */
public final class Scaling {
    private static final int ATTEMPTS = 10;

    private Scaling() {}

    public static void scale(ClusterSite site, CapiObject cluster, CapiObject group, int replicas) {
        try {
            overrideDeferredSize(site, cluster, ObjectKey.of(group), replicas);
        } catch (ForbiddenException e) {
            site.api()
                    .warnings()
                    .accept("A step that an earlier apply has left will still change the size of " + group
                            + ". Scale it again after that step");
        }
        new StateReader(site).resources(group).scale(group.name(), replicas);
    }

    /**
     * Keeps a deferred step from undoing this scale. The step detects a later scale by a changed size, so it must be
     * told explicitly about a scale to the same size that it saw.
     */
    private static void overrideDeferredSize(ClusterSite site, CapiObject read, ObjectKey group, int replicas) {
        CapiObject cluster = read;
        for (int attempt = 1; ; attempt++) {
            Notes notes = Notes.on(Optional.of(cluster));
            Optional<Pending.Rest> rest = notes.pending()
                    .rest(site.namespace())
                    .filter(left -> Objects.equals(left.goal().sizesSeen().get(group), replicas)
                            && left.goal().objects().stream()
                                    .anyMatch(wanted -> ObjectKey.of(wanted).equals(group)
                                            && wanted.desiredReplicas() != replicas));
            if (rest.isEmpty()) {
                return;
            }
            Goal goal = rest.get().goal();
            Map<ObjectKey, Integer> sizes = new HashMap<>(goal.sizesSeen());
            sizes.remove(group);
            Pending pending = Pending.of(
                    new Pending.Rest(
                            goal.rest(goal.objects(), goal.removals(), sizes),
                            rest.get().waits()),
                    notes.pending().steps());
            Tree patch = new Notes(notes.turn(), notes.turnObjects(), notes.inventory(), pending).toPatch();
            try {
                site.resources(Kind.CLUSTER)
                        .patch(site.name(), Patch.merge(Writer.onlyOn(Optional.of(cluster), patch)));
                return;
            } catch (ConflictException e) {
                if (attempt == ATTEMPTS) {
                    throw e;
                }
                cluster = site.requireCluster();
            }
        }
    }
}
