package dev.microvm.sdk.client.internal.lifecycle.plan;

import dev.microvm.sdk.client.internal.lifecycle.state.ClusterState;
import dev.microvm.sdk.model.error.ConflictException;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.HostNotes;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.MicrovmClusterView;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Keeps the hosts that have been drained out of a cluster's list, whatever the goal says. */
final class DrainedHosts {
    private DrainedHosts() {}

    static List<Desired> keepOut(List<Desired> objects, ClusterState state) {
        List<Desired> result = objects.stream()
                .map(desired -> desired.key().is(Kind.MICROVM_CLUSTER) ? keepOut(desired, state) : desired)
                .toList();
        Set<String> drained = Desired.first(Kind.MICROVM_CLUSTER, result)
                .map(found -> new HostNotes(found.object()).drained())
                .orElse(Set.of());
        for (Desired desired : result) {
            CapiObject pool = desired.object();
            // A pool that is already bound to a drained host is allowed, so that the rest of the cluster can
            // still be changed.
            boolean isAsStored = desired.live()
                    .filter(stored -> stored.failureDomain().equals(pool.failureDomain())
                            && stored.desiredReplicas() >= pool.desiredReplicas())
                    .isPresent();
            if (desired.key().is(Kind.DEPLOYMENT)
                    && drained.contains(pool.failureDomain())
                    && pool.desiredReplicas() > 0
                    && !isAsStored) {
                throw refusal(
                        state,
                        "the pool " + state.snapshot().poolName(pool.name()) + " is bound to " + pool.failureDomain()
                                + ", which is drained");
            }
        }
        return result;
    }

    /**
     * Removes the drained hosts from a MicrovmCluster. A drain that the goal itself records comes from an export or
     * from other clusters, and counts only for a host that is new to this cluster.
     */
    private static Desired keepOut(Desired desired, ClusterState state) {
        HostNotes given = new HostNotes(desired.object());
        Set<String> drained = new HashSet<>(given.drained());
        desired.stored().ifPresent(stored -> {
            drained.removeAll(new MicrovmClusterView(stored).hosts().keySet());
            drained.addAll(new HostNotes(stored).drained());
        });
        if (drained.isEmpty() && given.drained().isEmpty()) {
            return desired;
        }
        CapiObject result = given.withDrained(drained);
        Evacuations.shortage(given.withDrained(Set.of()), result).ifPresent(why -> {
            throw refusal(state, why + ", since " + new TreeSet<>(new HostNotes(result).drained()) + " are drained");
        });
        return desired.with(result.tree());
    }

    private static ConflictException refusal(ClusterState state, String why) {
        return new ConflictException(
                "Cannot change " + state.subject() + ": " + why + ". Give it another host, or call hosts().restore");
    }
}
