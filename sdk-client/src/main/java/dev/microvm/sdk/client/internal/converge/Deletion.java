package dev.microvm.sdk.client.internal.converge;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.client.internal.snapshot.ClusterSite;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.ConflictException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.internal.capi.CapiObject;
import dev.microvm.sdk.model.internal.capi.Keys;
import dev.microvm.sdk.model.internal.capi.Kind;
import dev.microvm.sdk.model.internal.tree.Tree;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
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
        List<Sweep.Found> left = removed.stream().filter(Deletion::lingers).toList();
        if (left.isEmpty()) {
            left = Namespaces.removeIfVacant(site, site.namespace()).stream().toList();
        }
        return left.stream()
                .map(found -> new Leftover(found.resources(), found.object().name()))
                .toList();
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
        return (found.isDeleting() || !found.object().metadata().finalizers().isEmpty())
                && found.resources()
                        .find(found.object().name())
                        .map(CapiObject::of)
                        .filter(CapiObject::isDeleting)
                        .isPresent();
    }

    /**
     * Returns the certificates and kubeconfig that the controllers wrote. The garbage collector would take them in
     * time, but until then a new cluster of this name would adopt them.
     */
    private List<Sweep.Found> generatedSecrets() {
        return Sweep.list(site.resources(Kind.SECRET).withLabel(Keys.CLUSTER_NAME, site.name())).stream()
                .filter(found -> Stream.of(Kind.CONTROL_PLANE, Kind.CONFIG)
                        .anyMatch(kind ->
                                CapiObject.of(found.object()).owner(kind).isPresent()))
                .toList();
    }

    /** Removes the provider's finalizer from the deleted MicrovmMachines that have no provider id, and names them. */
    public List<String> releaseMachinesWithoutMicrovm() {
        List<String> released = new ArrayList<>();
        for (Tree listed : site.list(Kind.MICROVM_MACHINE)) {
            CapiObject microvm = new CapiObject(listed);
            if (isHeldForNothing(microvm) && release(microvm.name())) {
                released.add(microvm.name());
            }
        }
        return released;
    }

    private boolean release(String name) {
        AtomicBoolean held = new AtomicBoolean();
        try {
            // Judged again on the very version that is written, in case the provider has just made the microVM.
            site.resources(Kind.MICROVM_MACHINE).edit(name, object -> {
                CapiObject latest = CapiObject.of(object);
                held.set(isHeldForNothing(latest));
                List<String> others = latest.finalizers().stream()
                        .filter(finalizer -> !finalizer.equals(Keys.MICROVM_FINALIZER))
                        .toList();
                return held.get() ? object.with(List.of("metadata", "finalizers"), others) : object;
            });
            return held.get();
        } catch (NotFoundException e) {
            return false;
        }
    }

    private static boolean isHeldForNothing(CapiObject microvm) {
        return microvm.isDeleting()
                && microvm.providerId().isEmpty()
                && microvm.finalizers().contains(Keys.MICROVM_FINALIZER);
    }
}
