package dev.microvm.sdk.flintlock;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.error.WaitTimeoutException;
import dev.microvm.sdk.model.host.HostAccess;
import dev.microvm.sdk.model.host.MicrovmSpec;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A client for each of a changing set of hosts, and calls to all of them at once. It is an interface so that it can be
 * mocked, and is not meant to be implemented.
 *
 * <p>A host that fails is reported beside the results of the others, and however many are dead, a call to all takes one
 * timeout of a client. A fleet keeps no record of its microVMs: the hosts are the record.
 *
 * <pre>{@code
 * try (FlintlockFleet fleet = FlintlockFleet.create(FlintlockClient::connect)) {
 *   fleet.setHosts(hosts);
 *   Drift drift = fleet.drift("ci", uidsInMyDatabase);
 *   drift.orphaned().forEach((host, vms) -> vms.forEach(vm -> fleet.client(host).delete(vm.uid())));
 * }
 * }</pre>
 */
public interface FlintlockFleet extends AutoCloseable {
    /** Returns a fleet with no hosts, which opens its clients with a connector such as {@code FlintlockClient::connect}. */
    static FlintlockFleet create(FlintlockConnector connector) {
        return new ClientFleet(requireNonNull(connector, "connector"));
    }

    /** Adds a host. If its endpoint is there with other credentials, later calls use the new ones, and those under way go on. */
    void addHost(HostAccess host);

    /** Removes a host, and closes its client once the microVMs launched on it are closed. Returns false if there was none. */
    boolean removeHost(String endpoint);

    /**
     * Makes these the only hosts, keeping the clients of those that are unchanged.
     *
     * @throws MicrovmException if an access cannot be used, in which case the fleet stays as it was
     */
    void setHosts(Collection<HostAccess> hosts);

    /** Returns the endpoints of the hosts, in alphabetical order. */
    List<String> endpoints();

    /**
     * Returns a host's client, which follows changes of the host's credentials. Only the fleet can close it.
     *
     * @throws NotFoundException if the fleet has no such host
     */
    FlintlockClient client(String endpoint);

    /** Declares how much a host has for microVMs, whether or not it is in the fleet yet. Only {@link #launch} goes by it. */
    default void setCapacity(String endpoint, HostCapacity capacity) {
        throw new UnsupportedOperationException();
    }

    /**
     * Does {@link FlintlockClient#launch} on the host with the most room: its declared capacity, less all that it lists and all that
     * this fleet is launching on it. Hosts without a declared capacity come after those with room, the least used first.
     *
     * <p>It passes over hosts that are down or take more than two seconds to list, and tries another only if the first is certain to
     * have made nothing. While no host has room it waits. Two fleets see each other's microVMs only once the hosts list them, so
     * launches from both at one moment can overfill a host.
     *
     * @throws WaitTimeoutException if time runs out, saying what each host uses or why it was passed over
     */
    default RunningMicrovm launch(MicrovmSpec spec, Duration timeout) {
        throw new UnsupportedOperationException();
    }

    /**
     * Deletes the microVMs of one namespace that are older than an age, such as those that a dead process left. It cannot tell
     * which are still in use, so choose an age above that of the longest job. It never deletes a machine of Cluster API.
     *
     * <p>The age is read from the uid, which the host made by its own clock.
     */
    default ReapResult reap(String namespace, Duration olderThan) {
        throw new UnsupportedOperationException();
    }

    /** Does {@link #reap(String, Duration)} with options, such as a dry run. */
    default ReapResult reap(String namespace, Duration olderThan, ReapOptions options) {
        throw new UnsupportedOperationException();
    }

    /** Finds which hosts answer and accept their credentials. The result is empty for one too old to describe itself. */
    FleetResult<Optional<ServerInfo>> probe();

    /** Lists the microVMs of every namespace on every host. */
    FleetResult<List<Microvm>> list();

    /** Lists the microVMs of one namespace on every host. */
    FleetResult<List<Microvm>> list(String namespace);

    /**
     * Runs a function for every host at once, each on its own thread, and waits for all. A {@link MicrovmException}
     * becomes that host's failure, and any other exception is thrown on. The function must not return null.
     */
    <T> FleetResult<T> onEach(Function<FlintlockClient, T> call);

    /**
     * Compares a namespace with what should be in it. A microVM made after {@code expected} was read looks orphaned, so
     * check its {@code createdAt()} before deleting it.
     *
     * @param expected uids, or provider ids such as {@code microvm://host-a.example:9090/01FTBEN93VPVR44CKASKPBK7SB}
     * @throws IllegalArgumentException if an entry is neither, since its microVM would pass for an orphan
     */
    Drift drift(String namespace, Collection<String> expected);

    /** Deletes the launched microVMs that have not been closed, and closes every client. */
    @Override
    void close();
}
