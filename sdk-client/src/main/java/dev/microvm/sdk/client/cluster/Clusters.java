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
     * Returns a handle on the given namespace instead of the client's default. Applying a cluster that names a
     * different namespace through that handle throws {@link IllegalArgumentException}.
     */
    Clusters inNamespace(String namespace);

    /**
     * Returns a handle that uses the given validator, such as one with your own rules. The default is a validator for
     * the provider release that is installed.
     */
    Clusters withValidator(Validator validator);

    /**
     * Takes the next safe step towards a blueprint, and returns without waiting for any machine.
     *
     * <p>It validates first, and dry-runs every write on the server before it makes any. It then creates what is
     * missing, the namespace included, changes what differs, and removes the pools and add-ons that an earlier apply
     * made and this blueprint lacks. Repeating it changes nothing, and repeating it after a crash finishes the job. The
     * blueprint wins over an earlier {@link ClusterHandle#scale}, but not over an autoscaler.
     *
     * <p>If the blueprint corrects the configuration of a control-plane machine that never started, apply deletes that
     * machine. If a host refused the machine's microVM, the deletion finishes only after
     * {@link ClusterHandle#releaseMachinesWithoutMicrovm()}.
     *
     * <p>Some changes take several steps: a new Kubernetes version, a pool that replaces another, and new machines when
     * a host is removed. While {@link ClusterHandle#hasMoreSteps()} is true, wait on the returned handle, which takes
     * each step as it becomes safe, or call this or {@link ClusterHandle#continueSteps()} from time to time.
     *
     * @throws InvalidException if validation or the server refuses it, or it is a downgrade of a version that has run,
     *     skips a minor version, keeps the old version's root image, changes the endpoint or the address ranges, or
     *     creates a cluster with another cluster's endpoint
     * @throws ConflictException if a later call changes the cluster before this one has finished, if the cluster or
     *     what is left of it is being deleted, or if one of its objects already belongs to another cluster
     * @throws NotFoundException if Cluster API or the provider is not installed
     */
    ClusterHandle apply(ClusterBlueprint blueprint);

    /**
     * Like {@link #apply(ClusterBlueprint)}, but limits how many machines may be replaced or deleted.
     *
     * @throws InvalidException if a limit would be exceeded. Its violations have the code {@code disruption}, and
     *     nothing is changed
     */
    default ClusterHandle apply(ClusterBlueprint blueprint, ApplyOptions options) {
        throw new UnsupportedOperationException();
    }

    /**
     * Like {@link #apply(ClusterBlueprint)}, but for manifests from any source. They must include everything that one
     * cluster needs, and exactly one Cluster. Objects without a namespace go into the Cluster's namespace.
     */
    ClusterHandle apply(Manifests manifests);

    /** Like {@link #apply(ClusterBlueprint, ApplyOptions)}, but for manifests from any source. */
    default ClusterHandle apply(Manifests manifests, ApplyOptions options) {
        throw new UnsupportedOperationException();
    }

    /** Returns what {@link #apply(ClusterBlueprint)} would do, or throws what it would throw. It changes nothing. */
    Plan plan(ClusterBlueprint blueprint);

    /** Returns what {@link #apply(Manifests)} would do, or throws what it would throw. It changes nothing. */
    Plan plan(Manifests manifests);

    /**
     * Allocates a free address from a range for a cluster's endpoint. Later calls for the same cluster return the same
     * address. Deleting the cluster frees the address, even if the cluster was never applied.
     *
     * <p>Addresses are recorded in a ConfigMap in the client's own namespace, so processes that share a range must
     * share that namespace. The addresses of existing clusters are skipped, if the caller may read those clusters.
     *
     * @param range the first and the last address, as in {@code 192.0.2.20-192.0.2.40}
     * @throws ConflictException if none is free, or the cluster has an address outside the range
     * @throws IllegalArgumentException if the range is malformed, or no cluster could have this name
     */
    default String allocateEndpoint(String cluster, String range) {
        throw new UnsupportedOperationException();
    }

    /**
     * Returns a handle on the cluster of this name, without checking that it exists. Use this to finish a deletion once
     * the Cluster object is gone.
     *
     * @throws IllegalArgumentException if no cluster could have this name
     */
    ClusterHandle named(String name);

    /** Returns a handle on the cluster of this name, if it exists, whichever tool made it. */
    Optional<ClusterHandle> find(String name);

    /** Returns the microVM clusters of the namespace, sorted by name. */
    List<ClusterHandle> list();

    /** Returns the microVM clusters of every namespace, sorted by namespace and name. */
    List<ClusterHandle> listInAllNamespaces();

    /**
     * Returns the status of each cluster that {@link #list()} gives. It lists each kind once, however many clusters
     * there are.
     */
    default List<ClusterStatus> statuses() {
        throw new UnsupportedOperationException();
    }

    /** Like {@link #statuses()}, but for every namespace. */
    default List<ClusterStatus> statusesInAllNamespaces() {
        throw new UnsupportedOperationException();
    }

    /**
     * Calls a listener with the status of each microVM cluster of the namespace, and again whenever it changes, until
     * the watch is closed. A cluster's last status has the phase {@link ClusterPhase#ABSENT}.
     *
     * <p>It returns once the existing clusters are delivered. The listener gets the latest status, and may miss one
     * that passes quickly. The watch does not take deferred steps. See {@link Watch} for threading and error handling.
     */
    default Watch watch(Consumer<? super ClusterStatus> listener) {
        throw new UnsupportedOperationException();
    }

    /** Like {@link #watch}, but for every namespace. */
    default Watch watchInAllNamespaces(Consumer<? super ClusterStatus> listener) {
        throw new UnsupportedOperationException();
    }
}
