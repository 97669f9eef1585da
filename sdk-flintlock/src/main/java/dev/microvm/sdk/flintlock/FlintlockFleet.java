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
 * Keeps a client for each host in a changing set, and calls all the hosts in parallel. It is an interface so that it
 * can be mocked, and is not meant to be implemented.
 *
 * <p>A host's failure is reported alongside the results of the other hosts. Hosts that are down delay a call to all
 * hosts by one client timeout in total, however many they are. A fleet keeps no record of its microVMs: the hosts are
 * the source of truth.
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
    /**
     * Returns a fleet with no hosts, which opens its clients with a connector such as {@code FlintlockClient::connect}.
     */
    static FlintlockFleet create(FlintlockConnector connector) {
        return new ClientFleet(requireNonNull(connector, "connector"));
    }

    /**
     * Adds a host. If the fleet already has the endpoint with other credentials, later calls use the new credentials,
     * and calls in progress continue.
     */
    void addHost(HostAccess host);

    /**
     * Removes a host, and closes its client once the microVMs launched on it are closed. Returns false if the fleet had
     * no such host.
     */
    boolean removeHost(String endpoint);

    /**
     * Makes these the only hosts, keeping the clients of those that are unchanged.
     *
     * @throws MicrovmException if a {@link HostAccess} is unusable, in which case the fleet stays as it was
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

    /**
     * Declares a host's capacity for microVMs. The host need not be in the fleet yet. Only {@link #launch} uses the
     * capacity.
     */
    default void setCapacity(String endpoint, HostCapacity capacity) {
        throw new UnsupportedOperationException();
    }

    /**
     * Calls {@link FlintlockClient#launch} on the host with the most free capacity. That is the declared capacity minus
     * the microVMs that the host lists and those that this fleet is launching on it. Hosts without a declared capacity
     * come after those with room, the least used first.
     *
     * <p>Hosts that are down or take more than two seconds to list their microVMs are skipped. After a failure, another
     * host is tried only if the first is certain to have created nothing. The call waits while no host has room. Two
     * fleets see each other's microVMs only once the hosts list them, so launches from both at one moment can overfill
     * a host.
     *
     * @throws WaitTimeoutException if time runs out; the message gives each host's usage or why it was skipped
     */
    default RunningMicrovm launch(MicrovmSpec spec, Duration timeout) {
        throw new UnsupportedOperationException();
    }

    /**
     * Deletes the microVMs of one namespace that are older than {@code olderThan}, such as those that a crashed process
     * left behind. It cannot tell which are still in use, so choose an age above that of the longest job. It never
     * deletes a machine of Cluster API.
     *
     * <p>The age is read from the uid, which the host made by its own clock.
     */
    default ReapResult reap(String namespace, Duration olderThan) {
        throw new UnsupportedOperationException();
    }

    /** Works like {@link #reap(String, Duration)}, with options such as a dry run. */
    default ReapResult reap(String namespace, Duration olderThan, ReapOptions options) {
        throw new UnsupportedOperationException();
    }

    /**
     * Checks which hosts answer and accept their credentials. A host's result is empty if the host is too old to report
     * its server info.
     */
    FleetResult<Optional<ServerInfo>> probe();

    /** Lists the microVMs of every namespace on every host. */
    FleetResult<List<Microvm>> list();

    /** Lists the microVMs of one namespace on every host. */
    FleetResult<List<Microvm>> list(String namespace);

    /**
     * Runs a function for every host at once, each on its own thread, and waits for all. A {@link MicrovmException}
     * becomes that host's failure, and any other exception is rethrown. The function must not return null.
     */
    <T> FleetResult<T> onEach(Function<FlintlockClient, T> call);

    /**
     * Compares a namespace with what should be in it. A microVM made after {@code expected} was read looks orphaned, so
     * check its {@code createdAt()} before deleting it.
     *
     * @param expected uids, or provider ids such as {@code microvm://host-a.example:9090/01FTBEN93VPVR44CKASKPBK7SB}
     * @throws IllegalArgumentException if an entry is neither, since its microVM would be reported as orphaned
     */
    Drift drift(String namespace, Collection<String> expected);

    /** Deletes the launched microVMs that have not been closed, and closes every client. */
    @Override
    void close();
}
