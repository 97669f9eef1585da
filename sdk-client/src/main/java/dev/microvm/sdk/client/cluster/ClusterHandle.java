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
 * A handle on one cluster, identified by its namespace and name. It may be shared between threads, and needs no
 * closing. Every call reads the server, and only the {@code await} methods block for longer than that takes.
 *
 * <p>Every call that changes the cluster is safe to retry after any failure, from any process. Where the cluster does
 * not exist, the calls that need it throw {@link NotFoundException}.
 *
 * <p>This interface is for calling and mocking, not for implementing: later releases may add to it.
 */
public interface ClusterHandle {
    /** Returns the name of the Cluster object. */
    String name();

    /** Returns the namespace of the cluster's objects. */
    String namespace();

    /** Returns the cluster's current status. The phase is {@link ClusterPhase#ABSENT} if the cluster does not exist. */
    ClusterStatus status();

    /** Returns the cluster with each of its machines. */
    ClusterDescription describe();

    /**
     * Reports what is blocking the cluster, if anything is.
     *
     * <p>It reads the cluster's objects and the provider's Pod, and sends two dry-run creates to check that the
     * webhooks answer. It stores nothing, and connects to neither a host nor the workload cluster. It does not throw
     * for objects that the caller may not read, but lists them in {@link Diagnosis#notChecked()}. A cluster that does
     * not exist is likewise reported as a cause.
     */
    Diagnosis diagnose();

    /** Tells whether the last apply or upgrade, by any process, deferred changes that were not yet safe to make. */
    boolean hasMoreSteps();

    /**
     * Takes the next step of an apply or upgrade that any process began, as far as that is safe now. Waits on this
     * handle then take the further steps. If no steps remain, it changes nothing.
     *
     * @throws ConflictException if an apply is under way or was interrupted, or if SDK release 0.1.0 deferred the
     *     steps. The cluster then does not record all of the change, so repeat the call that began it
     */
    default Plan continueSteps() {
        throw new UnsupportedOperationException();
    }

    /**
     * Returns what the last step taken through this handle changed and deferred. The plan is empty if the handle has
     * taken no step.
     */
    Plan lastStep();

    /**
     * Waits until the control plane and every pool have exactly the desired machines, and each of them is up to date
     * and has its Node.
     *
     * <p>It ignores any status from before the latest change, and keeps waiting through outages. If an apply or upgrade
     * through this handle deferred steps, the wait takes them as they become safe, unless a different apply has run
     * since. It takes steps that were deferred through another handle only after a call to {@link #continueSteps()};
     * otherwise they are listed in the returned {@link ClusterStatus#pendingSteps()}.
     *
     * @throws ClusterTimeoutException if time runs out
     * @throws WaitFailedException as soon as a desired machine fails and no MachineHealthCheck will have it replaced,
     *     or the cluster is deleted
     * @throws MicrovmException with {@link Reason#INTERRUPTED} if the thread is interrupted
     */
    ClusterStatus awaitRunning(Duration timeout);

    /**
     * Like {@link #awaitRunning(Duration)}, but also reports progress. The listener is called on this thread whenever
     * the status's one-line summary changes.
     */
    ClusterStatus awaitRunning(Duration timeout, Consumer<? super ClusterStatus> progress);

    /**
     * Like {@link #awaitRunning(Duration)}, but also waits until every Node is reported Ready, which requires a CNI.
     */
    ClusterStatus awaitReady(Duration timeout);

    /**
     * Like {@link #awaitReady(Duration)}, but also reports progress. The listener is called on this thread whenever the
     * status's one-line summary changes.
     */
    ClusterStatus awaitReady(Duration timeout, Consumer<? super ClusterStatus> progress);

    /**
     * Runs {@link #awaitRunning(Duration)} in the background, including any deferred steps, and returns at once. The
     * future fails with the exception that the blocking method would throw.
     *
     * <p>The wait does not occupy a thread. Cancelling the future, or completing it in any other way, ends the wait and
     * frees its resources; a step that is being written is finished first. The future completes on a daemon thread that
     * is not used for requests, so dependent stages may block.
     */
    default CompletableFuture<ClusterStatus> whenRunning(Duration timeout) {
        throw new UnsupportedOperationException();
    }

    /** Runs {@link #awaitReady(Duration)} in the background, as {@link #whenRunning} describes. */
    default CompletableFuture<ClusterStatus> whenReady(Duration timeout) {
        throw new UnsupportedOperationException();
    }

    /**
     * Sets how many machines a pool has.
     *
     * @param pool the pool's name in the blueprint, or the name of its MachineDeployment
     * @throws NotFoundException if the cluster has no such pool
     */
    void scale(String pool, int replicas);

    /**
     * Sets how many machines the control plane has.
     *
     * @throws InvalidException if {@code replicas} is less than 1, or is even while the machines also run etcd
     */
    void scaleControlPlane(int replicas);

    /**
     * Takes the next safe step to another Kubernetes version: the control plane first, and the pools once that is done.
     * Each gets a copy of its machine template with the new root image.
     *
     * <p>While the plan {@linkplain Plan#hasMoreSteps() has more steps}, call this again or wait on this handle. If the
     * cluster has a blueprint, prefer to change and apply that. The old blueprint becomes a downgrade.
     *
     * @throws InvalidException if it is a downgrade, skips a minor version, or keeps the old version's root image
     * @throws ConflictException if the cluster is being deleted, an apply is under way or was interrupted, or a later
     *     call changes the cluster before this one has finished
     */
    Plan upgrade(Upgrade upgrade);

    /**
     * Starts replacing one machine, and returns without waiting. The replacement is created first if the machine is
     * running and the only one of its control plane, or is Ready and the only one of its pool, unless the rollout
     * strategy allows no extra machine. Any other machine is drained and deleted first. Naming a machine that has
     * already been replaced causes only a warning.
     *
     * @param name the name of the Machine, as {@link #describe()} gives it
     * @throws ConflictException if etcd could lose its quorum, nothing would create a replacement, or the cluster is
     *     paused
     * @throws NotFoundException if no machine of the cluster has this name or could have had it
     */
    default void replaceMachine(String name) {
        throw new UnsupportedOperationException();
    }

    /**
     * Starts a rolling replacement of every machine: first the control plane's, then the pools'. Wait on this handle to
     * take the second step, as after {@link #upgrade}. Calling it again during a restart does not start another.
     *
     * @throws ConflictException if the cluster is paused or being deleted, or an apply is under way or was interrupted
     * @throws InvalidException if the control plane is not kubeadm's, or a pool has the {@code OnDelete} strategy
     */
    default Plan restart() {
        throw new UnsupportedOperationException();
    }

    /**
     * Like {@link #restart()}, but for one pool.
     *
     * @throws NotFoundException if the cluster has no such pool
     */
    default Plan restart(String pool) {
        throw new UnsupportedOperationException();
    }

    /**
     * Reads the cluster back as a blueprint, whichever tool made it. Applying the result replaces no machine, and
     * changes nothing in a cluster that a blueprint made. Anything that the blueprint leaves out is reported to the
     * client's warning listener.
     *
     * @throws InvalidException if the cluster has a topology, or its control plane is not kubeadm's
     * @see dev.microvm.sdk.model.blueprint.BlueprintImport
     */
    default ClusterBlueprint blueprint() {
        throw new UnsupportedOperationException();
    }

    /**
     * Pauses reconciliation of the cluster. Its machines keep running, and later changes take effect only after
     * {@link #resume()}.
     */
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
     * Returns the connection settings for each of the cluster's hosts, with the token, TLS identity and proxy that the
     * provider uses. A host that was removed from the cluster's list is included for as long as it has a machine.
     *
     * @throws NotFoundException if a Secret that the cluster names, or one of its TLS keys, is missing
     */
    List<HostAccess> hosts();

    /**
     * Takes the next step of deleting the cluster, and does not wait.
     *
     * <p>At first it deletes only the Cluster object, since the provider needs the other objects to remove the
     * microVMs. Once the machines are gone, it deletes everything else that apply created, credentials last. It keeps
     * objects that were also applied for another cluster, and credentials that another cluster refers to. It deletes a
     * namespace only if apply created it and it holds nothing else.
     *
     * @return whether the deletion is complete; if not, call this again or call {@link #awaitDeleted}
     * @throws ConflictException if the cluster is paused, which would block the deletion for ever, if it belongs to
     *     another infrastructure provider, or if a later apply is creating it again
     */
    boolean delete();

    /**
     * Waits until the Cluster and its machines are gone, and then takes the remaining steps of {@link #delete()}. It
     * does not begin a deletion. It also ends when a new cluster takes the name, or has taken it since
     * {@link #delete()} was called on this handle, and leaves the new cluster alone.
     *
     * @throws ClusterTimeoutException if time runs out
     * @throws MicrovmException with {@link Reason#INTERRUPTED} if the thread is interrupted
     */
    void awaitDeleted(Duration timeout);

    /**
     * Like {@link #awaitDeleted(Duration)}, but also reports progress. The listener is called on this thread whenever
     * the status's one-line summary changes.
     */
    void awaitDeleted(Duration timeout, Consumer<? super ClusterStatus> progress);

    /**
     * Runs {@link #awaitDeleted(Duration)} in the background, as {@link #whenRunning} describes. The future gives the
     * last status, whose phase is {@link ClusterPhase#ABSENT} unless a new cluster has taken the name.
     */
    default CompletableFuture<ClusterStatus> whenDeleted(Duration timeout) {
        throw new UnsupportedOperationException();
    }

    /**
     * Unblocks the deletion of machines that never got a microVM. The provider never removes their finalizers.
     *
     * <p>This removes the provider's finalizer from each MicrovmMachine that is being deleted and has no provider id,
     * and from no other. A machine looks the same if its host created the microVM but the response was lost, so check
     * the hosts first if their network has been failing.
     *
     * <p>Cluster API deletes machines a few at a time. A wait on this handle releases the remaining ones as they are
     * deleted, if they still have no provider id. That covers machines whose create had been attempted before this
     * call, and machines not yet attempted that a rollout replaces. If you do not wait on this handle, call this again
     * from time to time.
     *
     * @return the names of the machines that this call released immediately
     */
    List<String> releaseMachinesWithoutMicrovm();
}
