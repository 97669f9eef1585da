package dev.microvm.sdk.flintlock;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.error.UnavailableException;
import dev.microvm.sdk.model.host.HostAccess;
import dev.microvm.sdk.model.internal.support.threads.DaemonThreads;
import dev.microvm.sdk.model.internal.support.time.Interruptions;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.Stream;

/** The fleet. Its hosts are one immutable map that is swapped whole, so calls take no lock. */
final class ClientFleet implements FlintlockFleet {
    /** A ULID that no microVM has. */
    private static final String NO_UID = "0".repeat(26);

    private record Member(HostAccess access, FlintlockClient client) {}

    private final FlintlockConnector connector;
    private final ExecutorService threads = DaemonThreads.pool("flintlock-fleet");
    private volatile Map<String, Member> members = Map.of();

    ClientFleet(FlintlockConnector connector) {
        this.connector = connector;
    }

    @Override
    public synchronized void addHost(HostAccess host) {
        setHosts(Stream.concat(others(host.endpoint()), Stream.of(host)).toList());
    }

    @Override
    public synchronized boolean removeHost(String endpoint) {
        boolean present = members.containsKey(requireNonNull(endpoint, "endpoint"));
        setHosts(others(endpoint).toList());
        return present;
    }

    private Stream<HostAccess> others(String endpoint) {
        return members.values().stream()
                .map(Member::access)
                .filter(access -> !access.endpoint().equals(endpoint));
    }

    @Override
    public synchronized void setHosts(Collection<HostAccess> hosts) {
        checkOpen();
        Map<String, Member> previous = members;
        Map<String, Member> next = new TreeMap<>();
        try {
            for (HostAccess host : new LinkedHashSet<>(hosts)) {
                if (next.containsKey(host.endpoint())) {
                    throw new IllegalArgumentException(host.endpoint() + " is given twice, with different credentials");
                }
                Member kept = previous.get(host.endpoint());
                next.put(
                        host.endpoint(),
                        kept != null && kept.access().equals(host) ? kept : new Member(host, connector.connect(host)));
            }
        } catch (RuntimeException e) {
            closeAll(next, previous);
            throw e;
        }
        members = next;
        closeAll(previous, next);
    }

    private static void closeAll(Map<String, Member> these, Map<String, Member> except) {
        these.forEach((endpoint, member) -> {
            if (!member.equals(except.get(endpoint))) {
                member.client().close();
            }
        });
    }

    @Override
    public List<String> endpoints() {
        return List.copyOf(members.keySet());
    }

    @Override
    public FlintlockClient client(String endpoint) {
        checkOpen();
        Member member = members.get(requireNonNull(endpoint, "endpoint"));
        if (member == null) {
            throw new NotFoundException("The fleet has no host " + endpoint + "; it has " + endpoints());
        }
        return member.client();
    }

    @Override
    public FleetResult<Optional<ServerInfo>> probe() {
        return onEach(client -> {
            try {
                return Optional.of(client.serverInfo());
            } catch (MicrovmException e) {
                if (!e.reason().equals(Reason.UNSUPPORTED)) {
                    throw e;
                }
                // A host turns an unknown call away before it looks at the token, so try one that it knows.
                client.find(NO_UID);
                return Optional.empty();
            }
        });
    }

    @Override
    public FleetResult<List<Microvm>> list() {
        return onEach(FlintlockClient::list);
    }

    @Override
    public FleetResult<List<Microvm>> list(String namespace) {
        Arguments.nonEmpty(namespace, "namespace");
        return onEach(client -> client.list(namespace));
    }

    @Override
    public Drift drift(String namespace, Collection<String> expected) {
        return new Drifts(expected).compare(list(namespace));
    }

    @Override
    public <T> FleetResult<T> onEach(Function<FlintlockClient, T> call) {
        requireNonNull(call, "call");
        checkOpen();
        Map<String, Future<T>> running = new LinkedHashMap<>();
        FleetResult.Builder<T> result = FleetResult.builder();
        try {
            members.forEach((endpoint, member) -> running.put(endpoint, threads.submit(() -> callOne(member, call))));
            running.forEach((endpoint, answer) -> collect(endpoint, answer, result));
        } finally {
            running.values().forEach(answer -> answer.cancel(true));
        }
        return result.build();
    }

    private <T> T callOne(Member member, Function<FlintlockClient, T> call) {
        try {
            return call.apply(member.client());
        } catch (IllegalStateException e) {
            String endpoint = member.access().endpoint();
            throw member.equals(members.get(endpoint))
                    ? e
                    : new UnavailableException(endpoint + " left the fleet during the call", e);
        }
    }

    private static <T> void collect(String endpoint, Future<T> answer, FleetResult.Builder<T> result) {
        try {
            result.putResult(endpoint, answer.get());
        } catch (InterruptedException e) {
            throw Interruptions.restore(e, "waiting for " + endpoint);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof MicrovmException failure) {
                result.putFailure(endpoint, failure);
            } else if (e.getCause() instanceof Error error) {
                throw error;
            } else {
                throw e.getCause() instanceof RuntimeException mistake ? mistake : new IllegalStateException(e);
            }
        }
    }

    private void checkOpen() {
        if (threads.isShutdown()) {
            throw new IllegalStateException("The fleet is closed");
        }
    }

    @Override
    public synchronized void close() {
        threads.shutdownNow();
        Map<String, Member> previous = members;
        members = Map.of();
        closeAll(previous, members);
    }

    @Override
    public String toString() {
        return "FlintlockFleet" + endpoints();
    }
}
