package dev.microvm.sdk.client.internal.lifecycle.wait;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSnapshot;
import dev.microvm.sdk.client.internal.lifecycle.state.Member;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import java.util.List;
import java.util.Set;

/**
 * The UIDs of the MicrovmMachines that {@code releaseMachinesWithoutMicrovm} has left for later waits to release.
 *
 * <p>A healthy machine that is deleted during its create looks like a refused one. So a machine whose create had not
 * been attempted is released only if it is outdated: a rollout deletes such a machine either before its create or long
 * after it, once its replacement is running.
 *
 * @param withoutMicrovm the machines that had no provider id at the time of the call
 * @param attempted those of them whose create had been attempted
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

    /** Returns the MicrovmMachines that should be released now. */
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
