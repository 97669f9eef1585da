package dev.microvm.sdk.client.host;

import dev.microvm.sdk.model.error.ConflictException;
import dev.microvm.sdk.model.error.NotFoundException;
import java.util.List;

/**
 * The hosts of the clusters in every namespace that the caller may read. This handle never connects to a host and keeps
 * all its state in Kubernetes, so each call may be repeated and any process can finish the work. It may be shared
 * between threads.
 *
 * <p>A host is identified by its endpoint, exactly as the clusters spell it. This interface is for calling and mocking,
 * not for implementing: later releases may add to it.
 */
public interface Hosts {
    /** Returns each host that a cluster lists, has drained or has a machine on, sorted by endpoint. */
    List<HostUsage> usage();

    /**
     * Begins to move every cluster's machines off a live host, one at a time in each cluster. The host gets no new
     * machine until {@link #restore}, even from a blueprint that lists it.
     *
     * @throws ConflictException if a cluster would have no host left, has a pool that is bound to this host, or is
     *     paused; nothing is then changed
     * @throws NotFoundException if no cluster knows the host
     */
    Evacuation drain(String endpoint);

    /**
     * Begins to replace the machines of a host that is gone for good, without draining their Nodes, and removes their
     * finalizers. That also unblocks any deletion that is waiting for the host. Any microVM that still runs there is
     * left running.
     *
     * <p>It skips a cluster whose etcd has lost its quorum or that would have no host left, and continues with the
     * others. {@link EvacuationStatus#refused()} names the skipped clusters.
     */
    Evacuation abandon(String endpoint);

    /**
     * Lets a drained or abandoned host take machines again. It does not move any machine back.
     *
     * @return the microVMs that were left on the host, which no cluster knows any more; delete them there
     * @throws NotFoundException if no cluster knows the host
     */
    List<AbandonedMicrovm> restore(String endpoint);
}
