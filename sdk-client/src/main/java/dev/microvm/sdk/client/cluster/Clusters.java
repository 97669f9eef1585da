package dev.microvm.sdk.client.cluster;

import dev.microvm.sdk.client.resource.Watch;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.error.ConflictException;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.manifest.Manifests;
import dev.microvm.sdk.model.validation.Validator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Creates, changes and finds clusters. It is immutable and may be shared between threads. It speaks Cluster API v1beta2
 * where the server has it, and v1beta1 otherwise.
 *
 * <p>This interface is for calling and mocking, not for implementing: later releases may add to it.
 */
public interface Clusters {
    /**
     * Returns a handle on one namespace, in place of the client's. Applying a cluster that names another is then an
     * {@link IllegalArgumentException}.
     */
    Clusters inNamespace(String namespace);

    /**
     * Returns a handle that validates with this, such as one with rules of your own. The default is a validator for
     * the provider release that is installed.
     */
    Clusters withValidator(Validator validator);

    /**
     * Takes the next safe step towards a blueprint, and returns without waiting for any machine.
     *
     * <p>It validates first, and has the server check every write before it makes one. It then creates what is missing,
     * the namespace included, changes what differs, and removes the pools and add-ons that an earlier apply made and
     * this one lacks. Repeating it changes nothing, and repeating it after a crash finishes the job. The blueprint wins
     * over an earlier {@link ClusterHandle#scale}, but not over an autoscaler.
     *
     * <p>If it corrects a control-plane machine that never started, it deletes that machine. One whose microVM a host
     * refused goes only after {@link ClusterHandle#releaseMachinesWithoutMicrovm()}.
     *
     * <p>Some changes take several steps: a new Kubernetes version, a pool that replaces another, and new machines when
     * a host is removed. While {@link ClusterHandle#hasMoreSteps()}, wait on the returned handle, which takes each step
     * as it becomes safe, or call this or {@link ClusterHandle#continueSteps()} from time to time.
     *
     * @throws InvalidException if validation or the server refuses it, or it is a downgrade of a version that has run,
     *     skips a minor version, keeps the old version's root image, changes the endpoint or the address ranges, or
     *     is a new cluster on the endpoint of another
     * @throws ConflictException if a later call changes the cluster before this one has finished, if the cluster or
     *     what is left of it is being deleted, or if one of its names is another cluster's
     * @throws NotFoundException if Cluster API or the provider is not installed
     */
    ClusterHandle apply(ClusterBlueprint blueprint);

    /**
     * Does {@link #apply(ClusterBlueprint)}, unless that would take more machines than the options allow.
     *
     * @throws InvalidException if it would, with violations of the code {@code disruption}; nothing is then changed
     */
    default ClusterHandle apply(ClusterBlueprint blueprint, ApplyOptions options) {
        throw new UnsupportedOperationException();
    }

    /**
     * Does {@link #apply(ClusterBlueprint)} for objects from any source. They must be all that one cluster needs, with
     * exactly one Cluster among them. Those without a namespace go into the Cluster's.
     */
    ClusterHandle apply(Manifests manifests);

    /** Does {@link #apply(ClusterBlueprint, ApplyOptions)} for objects from any source. */
    default ClusterHandle apply(Manifests manifests, ApplyOptions options) {
        throw new UnsupportedOperationException();
    }

    /** Returns what {@link #apply(ClusterBlueprint)} would do, or throws what it would throw. It changes nothing. */
    Plan plan(ClusterBlueprint blueprint);

    /** Returns what {@link #apply(Manifests)} would do, or throws what it would throw. It changes nothing. */
    Plan plan(Manifests manifests);

    /**
     * Returns a free address of a range for a cluster's endpoint, and the same one whenever it is asked again. Deleting the
     * cluster frees it, even if the cluster was never applied.
     *
     * <p>Addresses are recorded in a ConfigMap in the client's own namespace, so processes that share a range must share
     * that namespace. Those of existing clusters are passed over, as far as the caller may see them.
     *
     * @param range the first and the last address, as in {@code 192.0.2.20-192.0.2.40}
     * @throws ConflictException if none is free, or the cluster has an address outside the range
     * @throws IllegalArgumentException if the range is malformed, or no cluster could have this name
     */
    default String allocateEndpoint(String cluster, String range) {
        throw new UnsupportedOperationException();
    }

    /**
     * Returns a handle on the cluster of this name, without asking whether there is one. That is the way to finish a
     * deletion once the Cluster object is gone.
     *
     * @throws IllegalArgumentException if no cluster could have this name
     */
    ClusterHandle named(String name);

    /** Returns a handle on the cluster of this name, if it exists, whichever tool made it. */
    Optional<ClusterHandle> find(String name);

    /** Returns the microVM clusters of the namespace, by name. */
    List<ClusterHandle> list();

    /** Returns the microVM clusters of every namespace, by namespace and name. */
    List<ClusterHandle> listInAllNamespaces();

    /** Returns the status of each cluster that {@link #list()} gives. It lists each kind once, however many clusters there are. */
    default List<ClusterStatus> statuses() {
        throw new UnsupportedOperationException();
    }

    /** Does {@link #statuses()} for every namespace. */
    default List<ClusterStatus> statusesInAllNamespaces() {
        throw new UnsupportedOperationException();
    }

    /**
     * Tells a listener of the status of each microVM cluster of the namespace, and again whenever it changes, until the watch
     * is closed. A cluster's last status has the phase {@link ClusterPhase#ABSENT}.
     *
     * <p>It returns once the existing clusters are delivered. The listener gets the latest status, and may miss one that passes
     * quickly. The watch takes no steps. See {@link Watch} for threads and faults.
     */
    default Watch watch(Consumer<? super ClusterStatus> listener) {
        throw new UnsupportedOperationException();
    }

    /** Does {@link #watch} for every namespace. */
    default Watch watchInAllNamespaces(Consumer<? super ClusterStatus> listener) {
        throw new UnsupportedOperationException();
    }
}
