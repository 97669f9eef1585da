package dev.microvm.sdk.client.internal.lifecycle.execute;

import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSite;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSnapshot;
import dev.microvm.sdk.client.internal.lifecycle.state.Group;
import dev.microvm.sdk.client.internal.lifecycle.state.Member;
import dev.microvm.sdk.client.internal.lifecycle.state.StateReader;
import dev.microvm.sdk.client.resource.DeleteOptions;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.ConflictException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;

/** Removes the finalizers that no controller will ever remove. */
public final class Finalizers {
    private Finalizers() {}

    /**
     * Removes the finalizers of control planes and pools that have outlived their Cluster. Their controllers do nothing
     * without it, and with no machine left their finalizers guard nothing.
     */
    public static void releaseGroups(ClusterSite site) {
        ClusterSnapshot snapshot = site.read();
        if (!snapshot.isGone()) {
            return;
        }
        for (Group group : snapshot.groups()) {
            boolean isPool = group.owner().is(Kind.DEPLOYMENT);
            release(
                    site.resources(isPool ? Kind.DEPLOYMENT : Kind.CONTROL_PLANE),
                    group.owner().name(),
                    isPool ? Keys.DEPLOYMENT_FINALIZER : Keys.CONTROL_PLANE_FINALIZER,
                    CapiObject::isDeleting);
        }
        // MachineSets are listed only now, since a pool may have created one while it was being deleted.
        Resources<Unstructured> sets = site.resources(Kind.MACHINE_SET);
        for (CapiObject set : StateReader.list(sets.withLabel(Keys.CLUSTER_NAME, site.name()))) {
            deleteByUid(sets, set);
            release(sets, set.name(), Keys.SET_FINALIZER, CapiObject::isDeleting);
        }
    }

    /**
     * Removes the provider's finalizer from each of these MicrovmMachines where it is stale, and returns their names.
     */
    public static List<String> releaseMachines(ClusterSite site, List<CapiObject> microvms) {
        List<String> released = new ArrayList<>();
        for (CapiObject microvm : microvms) {
            if (Member.hasStaleFinalizer(microvm)
                    && release(
                            site.resources(Kind.MICROVM_MACHINE),
                            microvm.name(),
                            Keys.MICROVM_FINALIZER,
                            Member::hasStaleFinalizer)) {
                released.add(microvm.name());
            }
        }
        return released;
    }

    /** Removes the provider's finalizer from a MicrovmMachine that is being deleted, even if its microVM exists. */
    public static void abandon(ClusterSite site, CapiObject microvm) {
        release(
                site.resources(Kind.MICROVM_MACHINE),
                microvm.name(),
                Keys.MICROVM_FINALIZER,
                latest -> latest.isDeleting()
                        && latest.uid().equals(microvm.uid())
                        && latest.providerId().equals(microvm.providerId()));
    }

    /** Deletes this object, but not a newer one with the same name. */
    public static void deleteByUid(Resources<Unstructured> resources, CapiObject object) {
        try {
            resources.delete(
                    object.name(), DeleteOptions.builder().uid(object.uid()).build());
        } catch (ConflictException e) {
            // Another object has the name now, so this one is gone.
        }
    }

    private static boolean release(
            Resources<Unstructured> resources, String name, String finalizer, Predicate<CapiObject> isDue) {
        AtomicBoolean held = new AtomicBoolean();
        try {
            // Check again on the version that is being updated, in case a controller has just made progress.
            resources.edit(name, object -> {
                CapiObject latest = CapiObject.of(object);
                held.set(isDue.test(latest));
                List<String> others = latest.finalizers().stream()
                        .filter(other -> !other.equals(finalizer))
                        .toList();
                return held.get() ? object.with(List.of("metadata", "finalizers"), others) : object;
            });
            return held.get();
        } catch (NotFoundException e) {
            return false;
        }
    }
}
