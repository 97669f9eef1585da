package dev.microvm.sdk.client.internal.lifecycle.wait;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSnapshot;
import dev.microvm.sdk.client.internal.lifecycle.state.Member;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import java.util.List;
import java.util.Set;

/**
 * The MicrovmMachines that a release has left for the waits to come, by UID.
 *
 * <p>A sound machine that is deleted during its create looks like a refused one. So of those that were yet to be tried,
 * only the outdated count: a rollout deletes them before their create or long after it, when their successors run.
 *
 * @param withoutMicrovm those that had no provider id at the release
 * @param attempted those of them whose create had been tried
 */
public record PendingReleases(Set<String> withoutMicrovm, Set<String> attempted) {
    public static final PendingReleases NONE = new PendingReleases(Set.of(), Set.of());

    public static PendingReleases among(List<CapiObject> microvms) {
        return new PendingReleases(
                microvms.stream()
                        .filter(microvm -> microvm.providerId().isEmpty())
                        .map(CapiObject::uid)
                        .collect(toUnmodifiableSet()),
                microvms.stream()
                        .filter(Member::createWasAttempted)
                        .map(CapiObject::uid)
                        .collect(toUnmodifiableSet()));
    }

    /** Returns those whose turn to go has come. */
    List<CapiObject> dueIn(ClusterSnapshot snapshot) {
        return snapshot.microvms().stream()
                .filter(microvm -> withoutMicrovm.contains(microvm.uid()) && Member.hasStaleFinalizer(microvm))
                .filter(microvm -> attempted.contains(microvm.uid()) || isOutdated(microvm, snapshot))
                .toList();
    }

    private static boolean isOutdated(CapiObject microvm, ClusterSnapshot snapshot) {
        return snapshot.groups().stream()
                .flatMap(group -> group.members().stream().filter(group::isOutdated))
                .anyMatch(member -> member.machine().infrastructureName().equals(microvm.name()));
    }
}
