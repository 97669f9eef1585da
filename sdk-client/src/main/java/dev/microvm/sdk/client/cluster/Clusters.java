package dev.microvm.sdk.client.cluster;

import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.error.ConflictException;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.manifest.Manifests;
import dev.microvm.sdk.model.validation.Validator;
import java.util.List;
import java.util.Optional;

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
     * over an earlier {@link ClusterHandle#scale}.
     *
     * <p>If it corrects the profile or the host of a control-plane machine that was refused or failed at its start, it
     * deletes that machine. A refused one goes only after {@link ClusterHandle#releaseMachinesWithoutMicrovm()}.
     *
     * <p>A new Kubernetes version takes two steps: the control plane, then the pools. While {@link
     * ClusterHandle#hasMoreSteps()}, either call this again from time to time, or wait on the returned handle, which
     * takes each step as it becomes safe.
     *
     * @throws InvalidException if validation or the server refuses it, or it is a downgrade, skips a minor version,
     *     keeps the old version's root image, or changes the endpoint or the address ranges
     * @throws ConflictException if the cluster, or what is left of it, is being deleted, or one of its names is another cluster's
     * @throws NotFoundException if Cluster API or the provider is not installed
     */
    ClusterHandle apply(ClusterBlueprint blueprint);

    /**
     * Does {@link #apply(ClusterBlueprint)} for objects from any source. They must be all that one cluster needs, with
     * exactly one Cluster among them. Those without a namespace go into the Cluster's.
     */
    ClusterHandle apply(Manifests manifests);

    /** Returns what {@link #apply(ClusterBlueprint)} would do, or throws what it would throw. It changes nothing. */
    Plan plan(ClusterBlueprint blueprint);

    /** Returns what {@link #apply(Manifests)} would do, or throws what it would throw. It changes nothing. */
    Plan plan(Manifests manifests);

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
}
