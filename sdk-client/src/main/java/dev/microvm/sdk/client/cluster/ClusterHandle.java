package dev.microvm.sdk.client.cluster;

import dev.microvm.sdk.client.diagnosis.Diagnosis;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.error.ConflictException;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.error.WaitFailedException;
import dev.microvm.sdk.model.host.HostAccess;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * One cluster, known by its namespace and name. It may be shared between threads, and needs no closing. Every call
 * reads the server, and only the {@code await} methods block for longer than that takes.
 *
 * <p>Every change may be repeated after any failure, from any process. Where the cluster does not exist, the calls that
 * need it throw {@link NotFoundException}.
 *
 * <p>This interface is for calling and mocking, not for implementing: later releases may add to it.
 */
public interface ClusterHandle {
    /** Returns the name of the Cluster object. */
    String name();

    /** Returns the namespace of the cluster's objects. */
    String namespace();

    /** Returns how far the cluster is from what was asked. Its phase is {@link ClusterPhase#ABSENT} if there is none. */
    ClusterStatus status();

    /** Returns the cluster with each of its machines. */
    ClusterDescription describe();

    /**
     * Says what holds the cluster up, if anything does.
     *
     * <p>It reads the cluster's objects and the provider's Pod, and has the server dry-run two creates to see that the
     * webhooks answer. It stores nothing, and calls neither a host nor the cluster itself. What the caller may not read
     * is listed, and a cluster that does not exist is a cause: neither is an exception.
     */
    Diagnosis diagnose();

    /** Tells whether the last apply or upgrade, by any process, left changes that were not yet safe to make. */
    boolean hasMoreSteps();

    /**
     * Takes the next step of an apply or upgrade that any process began, as far as that is safe now. Waits on this
     * handle then take the further steps. If none are left, it changes nothing.
     *
     * @throws ConflictException if an apply is under way or was cut off, or if release 0.1.0 left the steps. The cluster
     *     then does not record all of the change, so repeat the call that began it
     */
    default Plan continueSteps() {
        throw new UnsupportedOperationException();
    }

    /** Returns what the last step through this handle changed and left, which is nothing if it has taken none. */
    Plan lastStep();

    /**
     * Waits until the control plane and every pool have exactly the wanted machines, each up to date and with its Node.
     *
     * <p>It trusts no status from before the latest change, and waits out outages. If an apply or upgrade through this
     * handle left steps, it takes them as they become safe, unless a different apply has come since. It takes steps
     * that were left through another handle only after {@link #continueSteps()}; otherwise those are in the returned {@link ClusterStatus#pendingSteps()}.
     *
     * @throws ClusterTimeoutException if time runs out
     * @throws WaitFailedException as soon as a wanted machine fails and no MachineHealthCheck will have it replaced, or
     *     the cluster is deleted
     * @throws MicrovmException with {@link Reason#INTERRUPTED} if the thread is interrupted
     */
    ClusterStatus awaitRunning(Duration timeout);

    /** Does {@link #awaitRunning(Duration)}, telling a listener on this thread of each status that prints as a new line. */
    ClusterStatus awaitRunning(Duration timeout, Consumer<? super ClusterStatus> progress);

    /** Does {@link #awaitRunning(Duration)}, and also waits until every Node is seen to be Ready, which takes a CNI. */
    ClusterStatus awaitReady(Duration timeout);

    /** Does {@link #awaitReady(Duration)}, telling a listener on this thread of each status that prints as a new line. */
    ClusterStatus awaitReady(Duration timeout, Consumer<? super ClusterStatus> progress);

    /**
     * Does {@link #awaitRunning(Duration)} in the background, further steps included, and returns at once. The future fails
     * with what that method would throw.
     *
     * <p>It holds no thread. Cancelling it, or completing it in any other way, ends the wait and frees what it holds; a step
     * that is being written is finished first. It completes on a daemon thread that no request needs, so what depends on
     * it may block.
     */
    default CompletableFuture<ClusterStatus> whenRunning(Duration timeout) {
        throw new UnsupportedOperationException();
    }

    /** Does {@link #awaitReady(Duration)} in the background, as {@link #whenRunning} describes. */
    default CompletableFuture<ClusterStatus> whenReady(Duration timeout) {
        throw new UnsupportedOperationException();
    }

    /**
     * Sets how many machines a pool has.
     *
     * @param pool its name in the blueprint, or that of its MachineDeployment
     * @throws NotFoundException if the cluster has no such pool
     */
    void scale(String pool, int replicas);

    /**
     * Sets how many machines the control plane has.
     *
     * @throws InvalidException if that is none, or an even number while they also run etcd
     */
    void scaleControlPlane(int replicas);

    /**
     * Takes the next safe step to another Kubernetes version: the control plane first, and the pools once that is done.
     * Each gets a copy of its machine template with the new root image.
     *
     * <p>While the plan {@linkplain Plan#hasMoreSteps() has more steps}, call this again or wait on this handle. A cluster
     * that has a blueprint is better upgraded by applying a changed one, since the old one would now be a downgrade.
     *
     * @throws InvalidException if it is a downgrade, skips a minor version, or keeps the old version's root image
     * @throws ConflictException if the cluster is being deleted, an apply is under way or was cut off, or a later call
     *     changes the cluster before this one has finished
     */
    Plan upgrade(Upgrade upgrade);

    /**
     * Has one machine replaced, and returns without waiting. A group's only machine gets its successor first, and any other
     * is drained and deleted first. The name of a machine that has been replaced already draws only a warning.
     *
     * @param name that of the Machine, as {@link #describe()} gives it
     * @throws ConflictException if that could cost etcd its quorum, nothing would make a successor, or the cluster is paused
     * @throws NotFoundException if none of the cluster's machines has, or can have had, this name
     */
    default void replaceMachine(String name) {
        throw new UnsupportedOperationException();
    }

    /**
     * Takes the first step of replacing every machine in turn: the control plane's, and then the pools'. Wait on this handle
     * for the second, as after {@link #upgrade}. Calling it again while it is under way starts no further restart.
     *
     * @throws ConflictException if the cluster is paused or being deleted, or an apply is under way or was cut off
     * @throws InvalidException if the control plane is not kubeadm's, or a pool replaces machines only on deletion
     */
    default Plan restart() {
        throw new UnsupportedOperationException();
    }

    /**
     * Does {@link #restart()} for one pool.
     *
     * @throws NotFoundException if the cluster has no such pool
     */
    default Plan restart(String pool) {
        throw new UnsupportedOperationException();
    }

    /**
     * Reads the cluster back as a blueprint, whichever tool made it. Applying that replaces no machine, and changes nothing in
     * a cluster that a blueprint made. The client's warning listener hears of whatever it leaves out.
     *
     * @throws InvalidException if the cluster has a topology, or its control plane is not kubeadm's
     * @see dev.microvm.sdk.model.blueprint.BlueprintImport
     */
    default ClusterBlueprint blueprint() {
        throw new UnsupportedOperationException();
    }

    /** Makes the controllers leave the cluster alone. Its machines keep running, and later changes wait. */
    void pause();

    /** Undoes {@link #pause()}. */
    void resume();

    /**
     * Returns the text of the administrator's kubeconfig for the cluster itself. It exists before any machine does, and
     * its certificate is renewed every six months, so fetch it when it is needed.
     *
     * @throws NotFoundException if the control plane has not written it yet
     */
    String kubeconfig();

    /**
     * Returns the way in to each of the cluster's hosts, with the token, TLS identity and proxy that the provider uses.
     * A host that has left the cluster's list is included for as long as it has a machine.
     *
     * @throws NotFoundException if a Secret that the cluster names, or one of its TLS keys, is missing
     */
    List<HostAccess> hosts();

    /**
     * Takes the next step of deleting the cluster, and does not wait.
     *
     * <p>At first it deletes only the Cluster object, since the provider needs the rest to remove the microVMs. Once
     * the machines are gone it deletes all else that apply made, credentials last. Objects that another cluster's
     * apply also gave stay, as do credentials that it names, and a namespace that apply did not make or that
     * holds anything else.
     *
     * @return whether nothing is left; until then call this again, or call {@link #awaitDeleted}
     * @throws ConflictException if the cluster is paused, which would hold the deletion for ever, if it is another
     *     provider's, or if a later apply is creating it again
     */
    boolean delete();

    /**
     * Waits until the Cluster and its machines are gone, and then takes the remaining steps of {@link #delete()}. It
     * does not begin a deletion. It also ends when a new cluster takes the name, or has taken it since {@link #delete()}
     * was called on this handle, and leaves that one alone.
     *
     * @throws ClusterTimeoutException if time runs out
     * @throws MicrovmException with {@link Reason#INTERRUPTED} if the thread is interrupted
     */
    void awaitDeleted(Duration timeout);

    /** Does {@link #awaitDeleted(Duration)}, telling a listener on this thread of each status that prints as a new line. */
    void awaitDeleted(Duration timeout, Consumer<? super ClusterStatus> progress);

    /**
     * Does {@link #awaitDeleted(Duration)} in the background, as {@link #whenRunning} describes. The future gives the last
     * status, whose phase is {@link ClusterPhase#ABSENT} unless a new cluster has taken the name.
     */
    default CompletableFuture<ClusterStatus> whenDeleted(Duration timeout) {
        throw new UnsupportedOperationException();
    }

    /**
     * Lets the deletion of machines that never got a microVM finish. The provider holds those for ever.
     *
     * <p>It removes the provider's finalizer from each MicrovmMachine that is being deleted and has no provider id, and
     * from no other. A host that made a microVM and whose answer was lost leaves the same signs, so look at the hosts
     * first if their network has been failing.
     *
     * <p>Cluster API deletes machines a few at a time. A wait on this handle releases the others if they still have no
     * provider id when their turn comes: those whose create has been tried by now, and those that are yet to be tried and
     * that a rollout replaces. Without such a wait, call this again from time to time.
     *
     * @return the names of the machines that were released at once
     */
    List<String> releaseMachinesWithoutMicrovm();
}
