package dev.microvm.sdk.client.internal.lifecycle.execute;

import dev.microvm.sdk.client.internal.lifecycle.plan.Replacements;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSite;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSnapshot;
import dev.microvm.sdk.client.internal.lifecycle.state.Group;
import dev.microvm.sdk.client.internal.lifecycle.state.Member;
import dev.microvm.sdk.client.internal.lifecycle.state.Notes;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import java.util.Optional;

/** Starts the replacement of one machine. */
public final class MachineReplacement {
    private MachineReplacement() {}

    /** Starts the replacement. If that takes a restart of the machine's group, it returns the restart's outcome. */
    public static Optional<Executor.Outcome> begin(ClusterSite site, ClusterSnapshot snapshot, Member member) {
        Replacements.Way way = Replacements.wayFor(snapshot, member);
        if (way == Replacements.Way.DELETE) {
            Finalizers.deleteByUid(site.resources(Kind.MACHINE), member.machine());
        }
        // A restart in progress may have been interrupted before it ended its turn.
        Optional<Group> group = snapshot.groupOf(member)
                .filter(found -> way == Replacements.Way.RESTART_GROUP
                        || (way == Replacements.Way.NOTHING
                                && Group.isOlderThan(member, found.owner().restartedAt())
                                && !Notes.on(snapshot.cluster()).turn().isEmpty()));
        return group.map(found -> Executor.run(
                site,
                ClusterChange.toRestart(now -> now.groups().stream()
                        .filter(each -> each.owner().uid().equals(found.owner().uid()))
                        .toList())));
    }
}
