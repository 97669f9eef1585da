package dev.microvm.sdk.client.internal.converge;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.client.internal.snapshot.ClusterSite;
import dev.microvm.sdk.client.internal.snapshot.ClusterSnapshot;
import dev.microvm.sdk.client.internal.snapshot.Member;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.ConflictException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.internal.capi.CapiObject;
import dev.microvm.sdk.model.internal.capi.Keys;
import dev.microvm.sdk.model.internal.capi.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Deletes a cluster in the one order that strands no microVM. To remove one, the provider needs the Cluster, the
 * MicrovmCluster and the credentials, and only the first of those has a finalizer to protect it.
 */
public record Deletion(ClusterSite site) {
    /** An object that has been deleted and is still there. */
    public record Leftover(Resources<Unstructured> resources, String name) {}

    /** Takes the next step, and tells whether nothing is left. */
    public boolean step() {
        Optional<CapiObject> cluster = site.find(Kind.CLUSTER, site.name()).filter(found -> !found.isDeleting());
        if (cluster.isPresent()) {
            if (cluster.get().isPaused()) {
                throw new ConflictException(
                        "Cannot delete " + site + ": it is paused, so nothing would happen; resume it first");
            }
            Sweep.deleteExactly(
                    site.resources(Kind.CLUSTER),
                    Unstructured.fromTree(cluster.get().tree()));
        }
        return site.read().isGone() && sweep().isEmpty();
    }

    /** Removes all that is left once the Cluster and its machines are gone, and returns what has yet to disappear. */
    public List<Leftover> sweep() {
        Sweep sweep = new Sweep(site);
        List<Sweep.Found> removed = new ArrayList<>();
        List<String> otherNamespaces = Ledger.read(site).stream()
                .filter(place -> place.kind().equals(ResourceTypes.NAMESPACE.kind()))
                .map(Ledger.Place::namespace)
                .toList();
        Map<Boolean, List<Sweep.Found>> marked =
                sweep.all().stream().collect(Collectors.partitioningBy(this::goesLast));
        remove(sweep, requireNonNull(marked.get(false)), removed);
        otherNamespaces.forEach(name -> Namespaces.removeIfVacant(site, name).ifPresent(removed::add));
        remove(sweep, generatedSecrets(), removed);
        remove(sweep, requireNonNull(marked.get(true)), removed);
        if (removed.stream().anyMatch(Deletion::isGroup)) {
            releaseGroups();
        }
        List<Sweep.Found> left = removed.stream().filter(Deletion::lingers).toList();
        if (left.isEmpty()) {
            left = Namespaces.removeIfVacant(site, site.namespace()).stream().toList();
        }
        return left.stream()
                .map(found -> new Leftover(found.resources(), found.object().name()))
                .toList();
    }

    private static boolean isGroup(Sweep.Found found) {
        return Stage.is(Kind.CONTROL_PLANE, found.tree()) || Stage.is(Kind.DEPLOYMENT, found.tree());
    }

    /**
     * Lets go of the groups that outlived a Cluster which was deleted before it had its own finalizer. Their
     * controllers do nothing without it, and with no machine left their finalizers guard nothing.
     */
    private void releaseGroups() {
        ClusterSnapshot snapshot = site.read();
        if (!snapshot.isGone()) {
            return;
        }
        snapshot.pools()
                .forEach(pool -> release(
                        Kind.DEPLOYMENT, pool.owner().name(), Keys.DEPLOYMENT_FINALIZER, CapiObject::isDeleting));
        snapshot.controlPlane()
                .ifPresent(group -> release(
                        Kind.CONTROL_PLANE,
                        group.owner().name(),
                        Keys.CONTROL_PLANE_FINALIZER,
                        CapiObject::isDeleting));
        // Listed only now, since a pool may have made one while it was being deleted.
        for (Sweep.Found set : Sweep.list(site.resources(Kind.MACHINE_SET).withLabel(Keys.CLUSTER_NAME, site.name()))) {
            Sweep.deleteExactly(set.resources(), set.object());
            release(Kind.MACHINE_SET, set.object().name(), Keys.SET_FINALIZER, CapiObject::isDeleting);
        }
    }

    private boolean goesLast(Sweep.Found found) {
        return found.object().namespace().equals(site.namespace())
                && (Stage.is(Kind.SECRET, found.tree()) || found.object().name().equals(Ledger.name(site)));
    }

    private static void remove(Sweep sweep, List<Sweep.Found> objects, List<Sweep.Found> removed) {
        objects.stream().filter(found -> !found.isDeleting()).forEach(sweep::remove);
        removed.addAll(objects);
    }

    private static boolean lingers(Sweep.Found found) {
        try {
            return (found.isDeleting()
                            || !found.object().metadata().finalizers().isEmpty())
                    && CapiObject.of(found.resources().get(found.object().name()))
                            .isDeleting();
        } catch (NotFoundException e) {
            // It is gone, and perhaps its CRD with it.
            return false;
        }
    }

    /**
     * Returns the certificates and kubeconfig that the controllers wrote. The garbage collector would take them in
     * time, but until then a new cluster of this name would adopt them.
     */
    List<Sweep.Found> generatedSecrets() {
        return Sweep.list(site.resources(Kind.SECRET).withLabel(Keys.CLUSTER_NAME, site.name())).stream()
                .filter(found -> Stream.of(Kind.CONTROL_PLANE, Kind.CONFIG)
                        .anyMatch(kind ->
                                CapiObject.of(found.object()).owner(kind).isPresent()))
                .toList();
    }

    /** Removes the provider's finalizer from those of these MicrovmMachines that it holds for nothing, and names them. */
    public List<String> release(List<CapiObject> microvms) {
        List<String> released = new ArrayList<>();
        for (CapiObject microvm : microvms) {
            if (isHeldForNothing(microvm)
                    && release(
                            Kind.MICROVM_MACHINE, microvm.name(), Keys.MICROVM_FINALIZER, Deletion::isHeldForNothing)) {
                released.add(microvm.name());
            }
        }
        return released;
    }

    private boolean release(Kind kind, String name, String finalizer, Predicate<CapiObject> isDue) {
        AtomicBoolean held = new AtomicBoolean();
        try {
            // Judged again on the very version that is written, in case a controller has just got on with it.
            site.resources(kind).edit(name, object -> {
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

    /** Tells whether a MicrovmMachine waits for the deletion of a microVM that it never had. */
    public static boolean isHeldForNothing(CapiObject microvm) {
        return microvm.isDeleting() && Member.wasTriedInVain(microvm);
    }
}
