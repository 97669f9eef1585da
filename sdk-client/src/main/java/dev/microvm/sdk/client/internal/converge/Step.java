package dev.microvm.sdk.client.internal.converge;

import dev.microvm.sdk.client.cluster.Change;
import dev.microvm.sdk.client.cluster.Plan;
import dev.microvm.sdk.client.internal.snapshot.ClusterSite;
import dev.microvm.sdk.client.internal.snapshot.ClusterSnapshot;
import dev.microvm.sdk.client.internal.snapshot.Group;
import java.util.ArrayList;
import java.util.List;

/**
 * One step that was taken towards a goal.
 *
 * @param rest the part of the goal that it left
 * @param pending the note about that part which it put on the Cluster
 */
public record Step(Plan plan, Goal rest, Pending pending) {
    /** Returns what {@link #take} would do. */
    public static Plan preview(ClusterSite site, Goal goal) {
        return new Planner(site, goal).plan();
    }

    /** Makes every change that is safe now. Cut off at any write, it does the rest when it is called again. */
    public static Step take(ClusterSite site, Goal goal) {
        Planner planner = new Planner(site, goal);
        List<Change> made = new ArrayList<>();
        if (planner.needsNamespaces()) {
            send(
                    planner.writes().stream()
                            .filter(write -> write.change().kind().equals("Namespace"))
                            .toList(),
                    made);
            planner = new Planner(site, goal);
        }
        // The note goes on before the first write and comes off after the last, so the cluster never looks done too
        // soon.
        Pending pending = planner.pendingAfter();
        boolean noteChanges = !pending.equals(planner.pendingBefore());
        boolean noteFirst = pending.exists() && planner.clusterExists();
        if (noteChanges && noteFirst) {
            pending.write(site);
        }
        send(planner.writes(), made);
        if (noteChanges && !noteFirst) {
            pending.write(site);
        }
        Plan plan = planner.plan().withChanges(made);
        if (!made.isEmpty()) {
            plan.warnings().forEach(site.api().warnings());
        }
        return new Step(plan, goal.only(plan.laterChanges()), pending);
    }

    private static void send(List<Planner.Write> writes, List<Change> made) {
        for (Planner.Write write : writes) {
            write.send().run();
            made.add(write.change());
        }
    }

    /** Tells whether this step left changes, and the Cluster still waits for those and not for a later apply's. */
    public boolean isUnfinishedIn(ClusterSnapshot snapshot) {
        return pending.exists()
                && pending.id().equals(Pending.on(snapshot.cluster()).id());
    }

    /** Tells whether what the changes had to wait for is over. */
    public static boolean mayFollowIn(ClusterSnapshot snapshot) {
        return snapshot.controlPlane().filter(Group::isSettled).isPresent()
                && snapshot.pools().stream().noneMatch(pool -> pool.owner().isDeleting());
    }
}
