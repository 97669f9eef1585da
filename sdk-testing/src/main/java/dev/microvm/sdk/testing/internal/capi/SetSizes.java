package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.GroupField;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.testing.internal.controller.Api;
import java.util.List;

/** Sizes a pool's MachineSets so that it stays within its surge and its allowance of unavailable machines. */
record SetSizes(Api api, CapiObject pool, CapiObject current, List<CapiObject> old) {

    /** Returns how many of the desired machines may be unavailable. */
    static int spared(CapiObject pool) {
        int desired = pool.desiredReplicas();
        int surge = pool.surge();
        int unavailable = (int) Math.floor(CapiObject.amount(pool.field(GroupField.MAX_UNAVAILABLE), desired, 0));
        // If both maxSurge and maxUnavailable were 0, no machine could ever be replaced.
        return Math.min(desired, surge == 0 && unavailable == 0 ? 1 : unavailable);
    }

    /** Returns how many machines the newest set may have now. */
    int sizeOfCurrent() {
        int others = old.stream()
                .mapToInt(set -> Math.max(set.desiredReplicas(), machines(set).size()))
                .sum();
        int surge = pool.surge();
        int room = pool.desiredReplicas() + surge - others;
        return Math.min(pool.desiredReplicas(), Math.max(current.desiredReplicas(), room));
    }

    void shrinkOld() {
        if (pool.replacesOnlyOnDelete()) {
            followDeletions();
            return;
        }
        int needed = pool.desiredReplicas() - spared(pool);
        int ready = Math.min(available(current), pool.desiredReplicas());
        // A new machine that is not yet available lets no old one be removed, not even an unavailable one.
        int spare = old.stream().mapToInt(CapiObject::desiredReplicas).sum() + ready - needed;
        int spareAvailable = old.stream().mapToInt(this::available).sum() + ready - needed;
        for (CapiObject set : old) {
            int unavailable = set.desiredReplicas() - available(set);
            int cut = Math.max(0, Math.min(spare, unavailable + Math.max(0, Math.min(spareAvailable, available(set)))));
            spare -= cut;
            spareAvailable -= Math.max(0, cut - unavailable);
            api.edit(set).set(GroupField.REPLICAS, set.desiredReplicas() - cut).save();
        }
    }

    /** An old set shrinks only as its machines are deleted, or as the pool itself does. */
    private void followDeletions() {
        int room = Math.max(0, pool.desiredReplicas() - current.desiredReplicas());
        for (CapiObject set : old) {
            int staying = (int) machines(set).stream()
                    .filter(machine -> !machine.isDeleting())
                    .count();
            int size = Math.min(room, Math.min(staying, set.desiredReplicas()));
            room -= size;
            api.edit(set)
                    .annotate(MachineSetController.NO_NEW_MACHINES, "true")
                    .set(GroupField.REPLICAS, size)
                    .save();
        }
    }

    private int available(CapiObject set) {
        long count = machines(set).stream()
                .filter(machine -> !machine.isDeleting() && machine.holds("Available"))
                .count();
        return (int) Math.min(count, set.desiredReplicas());
    }

    private List<CapiObject> machines(CapiObject set) {
        return api.store().ownedBy(Kind.MACHINE, set);
    }
}
