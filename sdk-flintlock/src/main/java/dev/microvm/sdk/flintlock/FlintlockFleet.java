package dev.microvm.sdk.flintlock;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.host.HostAccess;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A client for each of a changing set of hosts, and calls to all of them at once. It is an interface so that it can be
 * mocked, and is not meant to be implemented.
 *
 * <p>A host that fails is reported beside the results of the others, and however many are dead, a call to all takes one
 * timeout of a client. A fleet does not place microVMs: choose a host and use its {@link #client}.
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

    /** Adds a host. If its endpoint is there with other credentials, that client is replaced and closed. */
    void addHost(HostAccess host);

    /** Removes a host and closes its client. Returns false if there was none. */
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
     * Returns a host's client, which the fleet closes.
     *
     * @throws NotFoundException if the fleet has no such host
     */
    FlintlockClient client(String endpoint);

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

    /** Closes every client. */
    @Override
    void close();
}
