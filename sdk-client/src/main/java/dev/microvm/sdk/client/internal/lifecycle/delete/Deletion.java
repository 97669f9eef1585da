package dev.microvm.sdk.client.internal.lifecycle.delete;

import dev.microvm.sdk.client.internal.lifecycle.execute.EndpointLedger;
import dev.microvm.sdk.client.internal.lifecycle.execute.Finalizers;
import dev.microvm.sdk.client.internal.lifecycle.execute.Namespaces;
import dev.microvm.sdk.client.internal.lifecycle.execute.StaleState;
import dev.microvm.sdk.client.internal.lifecycle.execute.Writer;
import dev.microvm.sdk.client.internal.lifecycle.plan.Pruner;
import dev.microvm.sdk.client.internal.lifecycle.state.AppliedKinds;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSite;
import dev.microvm.sdk.client.internal.lifecycle.state.Notes;
import dev.microvm.sdk.client.internal.lifecycle.state.ObjectKey;
import dev.microvm.sdk.client.internal.lifecycle.state.Ownership;
import dev.microvm.sdk.client.internal.lifecycle.state.StateReader;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.error.ConflictException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Deletes a cluster in the only order that leaks no microVM. To remove a microVM, the provider needs the Cluster, the
 * MicrovmCluster and the credentials, and only the Cluster has a finalizer to protect it.
 */
public final class Deletion {
    /** Thrown when a new cluster of this name exists or is being created, and now owns the remaining objects. */
    public static final class NameReused extends ConflictException {
        private static final long serialVersionUID = 1;

        NameReused(ClusterSite site) {
            super("Stopped deleting " + site + ", since a later apply is creating it again");
        }
    }

    private static final int ATTEMPTS = 10;

    private final ClusterSite site;
    private final StateReader reader;
    private final Ownership ownership;
    private final ObjectKey placeholder;

    public Deletion(ClusterSite site) {
        this.site = site;
        this.reader = new StateReader(site);
        this.ownership = new Ownership(site.namespace(), site.name());
        this.placeholder = Notes.placeholderKey(site.namespace(), site.name());
    }

    /** Takes the next step, and tells whether nothing is left. */
    public boolean step() {
        stopCreation();
        deleteCluster();
        return site.read().isGone() && sweep().isEmpty();
    }

    /** Stops an apply that has not yet created the Cluster, by deleting the ConfigMap that holds its turn. */
    private void stopCreation() {
        creation().ifPresent(found -> Finalizers.deleteByUid(site.resources(Kind.CONFIG_MAP), found));
    }

    /** Deletes the Cluster. That also stops any other call, since none writes to a Cluster that is being deleted. */
    private void deleteCluster() {
        Optional<CapiObject> cluster = site.find(Kind.CLUSTER, site.name());
        if (cluster.isEmpty()) {
            return;
        }
        String provider = cluster.get().infrastructureKind();
        if (!provider.isEmpty() && !provider.equalsIgnoreCase(Kind.MICROVM_CLUSTER.kind())) {
            throw new ConflictException(
                    "Cannot delete " + site + ": it is not a microVM cluster, but a " + provider + "'s");
        }
        if (cluster.get().isDeleting()) {
            return;
        }
        if (cluster.get().isPaused()) {
            throw new ConflictException(
                    "Cannot delete " + site + ": it is paused, so nothing would happen; resume it first");
        }
        Finalizers.deleteByUid(site.resources(Kind.CLUSTER), cluster.get());
    }

    /**
     * Removes all that is left once the Cluster and its machines are gone, and returns what has yet to disappear.
     *
     * @throws NameReused if a new cluster has taken the name
     */
    public List<CapiObject> sweep() {
        for (int attempt = 1; ; attempt++) {
            try {
                return sweepOnce();
            } catch (StaleState e) {
                if (attempt == ATTEMPTS) {
                    throw new ConflictException("Cannot finish deleting " + site + " now: " + e.getMessage());
                }
            }
        }
    }

    private List<CapiObject> sweepOnce() {
        ObjectKey record = AppliedKinds.key(site.namespace(), site.name());
        AppliedKinds applied = AppliedKinds.in(site.find(Kind.CONFIG_MAP, record.name()));
        List<CapiObject> owned = reader.marked(applied, Set.of()).stream()
                .filter(ownership::owns)
                .toList();
        Predicate<CapiObject> goesLast = object -> ObjectKey.of(object).equals(record)
                || (ObjectKey.of(object).is(Kind.SECRET) && object.namespace().equals(site.namespace()));

        List<CapiObject> removed =
                new ArrayList<>(remove(owned.stream().filter(goesLast.negate()).toList()));
        removed.addAll(removeOtherNamespaces(applied));
        // The garbage collector would delete these eventually, but until then a new cluster of this name
        // would adopt them.
        removed.addAll(remove(reader.generatedSecrets()));
        removed.addAll(remove(owned.stream().filter(goesLast).toList()));
        if (removed.stream().map(ObjectKey::of).anyMatch(ObjectKey::makesMachines)) {
            Finalizers.releaseGroups(site);
        }
        new EndpointLedger(site).release(this::requireNameNotReused);
        List<CapiObject> left = removed.stream().filter(this::lingers).toList();
        return left.isEmpty()
                ? Namespaces.removeIfVacant(site, site.namespace()).stream().toList()
                : left;
    }

    private List<CapiObject> remove(List<CapiObject> objects) {
        boolean hasSecret =
                objects.stream().anyMatch(object -> ObjectKey.of(object).is(Kind.SECRET));
        List<CapiObject> neighbours = hasSecret ? reader.neighbours() : List.of();
        Writer writer = new Writer(reader, key -> requireNameNotReused());
        objects.stream()
                .filter(object -> !object.isDeleting())
                .forEach(object -> writer.write(Pruner.remove(object, ownership, neighbours)));
        return objects;
    }

    private List<CapiObject> removeOtherNamespaces(AppliedKinds applied) {
        return applied.places().stream()
                .filter(place -> place.kind().equals(ResourceTypes.NAMESPACE.kind()))
                .flatMap(place -> Namespaces.removeIfVacant(site, place.namespace()).stream())
                .toList();
    }

    /**
     * Throws if a new cluster has taken the name. An apply deletes its placeholder only after it has created the
     * Cluster, so checking in this order finds at least one of them.
     */
    private void requireNameNotReused() {
        if (creation().isPresent() || !site.list(Kind.CLUSTER).isEmpty()) {
            throw new NameReused(site);
        }
    }

    private Optional<CapiObject> creation() {
        return site.find(Kind.CONFIG_MAP, placeholder.name())
                .filter(found -> Notes.on(Optional.of(found)).isInApply());
    }

    private boolean lingers(CapiObject object) {
        try {
            return (object.isDeleting() || !object.finalizers().isEmpty())
                    && reader.latest(object).filter(CapiObject::isDeleting).isPresent();
        } catch (NotFoundException e) {
            // The object's CRD has been deleted too.
            return false;
        }
    }
}
