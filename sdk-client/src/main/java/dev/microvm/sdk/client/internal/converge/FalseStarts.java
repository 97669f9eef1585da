package dev.microvm.sdk.client.internal.converge;

import dev.microvm.sdk.client.internal.snapshot.ClusterSite;
import dev.microvm.sdk.client.internal.snapshot.ClusterSnapshot;
import dev.microvm.sdk.client.internal.snapshot.Group;
import dev.microvm.sdk.client.internal.snapshot.Member;
import dev.microvm.sdk.client.resource.DeleteOptions;
import dev.microvm.sdk.model.error.ConflictException;
import dev.microvm.sdk.model.internal.capi.CapiObject;
import dev.microvm.sdk.model.internal.capi.Kind;
import dev.microvm.sdk.model.internal.tree.Tree;
import java.util.List;
import java.util.Optional;

/**
 * The control-plane machines that never ran, and whose mistake the wanted objects correct. A control plane adds no
 * machine while one is unhealthy, so it would wait for these for ever. They hold no data.
 */
final class FalseStarts {
    private FalseStarts() {}

    static List<CapiObject> in(ClusterSnapshot snapshot, List<Tree> wanted) {
        Optional<CapiObject> controlPlane = Stage.first(Kind.CONTROL_PLANE, wanted);
        if (controlPlane.isEmpty() || snapshot.controlPlane().isEmpty()) {
            return List.of();
        }
        Group corrected =
                new Group(controlPlane.get(), snapshot.controlPlane().get().members());
        List<String> leaving = new LeavingHosts(snapshot, wanted).endpoints();
        return corrected.members().stream()
                .filter(FalseStarts::neverRan)
                .filter(member -> !corrected.isUpToDate(member)
                        || member.host().filter(leaving::contains).isPresent())
                .map(Member::machine)
                .toList();
    }

    /** Deletes a machine unless it has changed since it was read, as it does when it gets its microVM after all. */
    static void delete(ClusterSite site, CapiObject machine) {
        DeleteOptions unchanged = DeleteOptions.builder()
                .resourceVersion(machine.tree().string("metadata", "resourceVersion"))
                .build();
        try {
            site.resources(Kind.MACHINE).delete(machine.name(), unchanged);
        } catch (ConflictException e) {
            // Its conditions also change with the control plane's spec, so look at it again.
            site.read().machines().stream()
                    .filter(member -> member.machine().uid().equals(machine.uid()) && neverRan(member))
                    .forEach(member -> delete(site, member.machine()));
        }
    }

    private static boolean neverRan(Member member) {
        return !member.machine().isDeleting()
                && member.machine().providerId().isEmpty()
                && (member.hasFailed()
                        || member.microvm().filter(Member::wasTriedInVain).isPresent());
    }
}
