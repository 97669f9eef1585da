package dev.microvm.sdk.flintlock;

import dev.microvm.sdk.model.internal.flintlock.GuestData;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;

/** Deletes the microVMs of one namespace that were made before a time. */
record Reaper(String namespace, Instant before, boolean dryRun) {
    /** Returns the listed microVMs that should be deleted. A microVM of unknown age is kept. */
    List<Microvm> due(List<Microvm> listed) {
        return listed.stream()
                .filter(vm ->
                        vm.spec().namespace().equals(namespace) && !vm.state().equals(MicrovmState.DELETING))
                .filter(vm ->
                        vm.createdAt().filter(time -> !time.isAfter(before)).isPresent() && !mayBeMachine(vm))
                .toList();
    }

    /**
     * Tells whether a microVM may belong to Cluster API. Hosts drop labels, but every release of the provider writes
     * its platform name into the guest's metadata.
     */
    private static boolean mayBeMachine(Microvm vm) {
        return GuestData.decode(vm.spec().metadata().getOrDefault(GuestData.META_DATA, ""))
                .flatMap(GuestData::flatMap)
                .filter(metadata -> "liquid_metal".equals(metadata.get("platform"))
                        && (metadata.containsKey("vm_host") || metadata.containsKey("cluster_name")))
                .isPresent();
    }

    /** Deletes the microVMs, and passes each to {@code deleted} as soon as the host has accepted the request. */
    boolean delete(FleetClient host, List<Microvm> due, Consumer<Microvm> deleted) {
        for (Microvm vm : due) {
            if (dryRun || host.delete(vm.uid())) {
                deleted.accept(vm);
            }
        }
        Deadline deadline = Deadline.after(Launches.DELETION_TIMEOUT);
        for (Microvm vm : dryRun ? List.<Microvm>of() : due) {
            Launches.awaitDeletion(host, vm, deadline);
            host.launches().forget(vm.uid());
        }
        return true;
    }
}
