package dev.microvm.sdk.flintlock;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.error.UnavailableException;
import dev.microvm.sdk.model.host.HostAccess;
import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.internal.support.threads.DaemonThreads;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import dev.microvm.sdk.model.internal.support.time.Interruptions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Implements {@link FlintlockFleet}. The hosts are in an immutable map that is replaced as a whole, so calls need no
 * lock.
 */
final class ClientFleet implements FlintlockFleet {
    private final FlintlockConnector connector;
    private final ExecutorService threads = DaemonThreads.pool("flintlock-fleet");
    private final Placement placement = new Placement(() -> openMembers().values());

    /** Hosts that were removed from the fleet but still have launched microVMs. */
    private final List<FleetClient> leaving = new ArrayList<>();

    private volatile Map<String, FleetClient> members = Map.of();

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
                .map(FleetClient::access)
                .filter(access -> !access.endpoint().equals(endpoint));
    }

    @Override
    public synchronized void setHosts(Collection<HostAccess> hosts) {
        Map<String, FleetClient> previous = openMembers();
        Map<HostAccess, FlintlockClient> opened = connectToChanged(hosts, previous);
        Map<String, FleetClient> next = new TreeMap<>();
        for (HostAccess host : hosts) {
            FleetClient known = next.getOrDefault(host.endpoint(), previous.get(host.endpoint()));
            FlintlockClient client = opened.remove(host);
            if (known != null && client != null) {
                known.replace(host, client);
            }
            next.put(
                    host.endpoint(),
                    known != null ? known : new FleetClient(host, requireNonNull(client), placement::changed));
        }
        members = next;
        previous.forEach((endpoint, host) -> {
            if (!next.containsKey(endpoint)) {
                host.remove();
                leaving.add(host);
            }
        });
        leaving.removeIf(FleetClient::isClosed);
        placement.changed();
    }

    private Map<HostAccess, FlintlockClient> connectToChanged(
            Collection<HostAccess> hosts, Map<String, FleetClient> previous) {
        Map<HostAccess, FlintlockClient> opened = new HashMap<>();
        Set<String> endpoints = new HashSet<>();
        try {
            for (HostAccess host : new LinkedHashSet<>(hosts)) {
                if (!endpoints.add(host.endpoint())) {
                    throw new IllegalArgumentException(host.endpoint() + " is given twice, with different credentials");
                }
                FleetClient kept = previous.get(host.endpoint());
                if (kept == null || !kept.access().equals(host)) {
                    opened.put(host, connector.connect(host));
                }
            }
            return opened;
        } catch (RuntimeException e) {
            opened.values().forEach(FlintlockClient::close);
            throw e;
        }
    }

    @Override
    public void setCapacity(String endpoint, HostCapacity capacity) {
        placement.setCapacity(requireNonNull(endpoint, "endpoint"), requireNonNull(capacity, "capacity"));
    }

    @Override
    public List<String> endpoints() {
        return List.copyOf(members.keySet());
    }

    @Override
    public FlintlockClient client(String endpoint) {
        FleetClient member = openMembers().get(requireNonNull(endpoint, "endpoint"));
        if (member == null) {
            throw new NotFoundException("The fleet has no host " + endpoint + "; it has " + endpoints());
        }
        return member;
    }

    @Override
    public RunningMicrovm launch(MicrovmSpec spec, Duration timeout) {
        return placement.launch(spec, Deadline.after(timeout));
    }

    @Override
    public ReapResult reap(String namespace, Duration olderThan) {
        return reap(namespace, olderThan, ReapOptions.empty());
    }

    @Override
    public ReapResult reap(String namespace, Duration olderThan, ReapOptions options) {
        if (olderThan.isNegative()) {
            throw new IllegalArgumentException("An age cannot be negative, but this one is " + olderThan);
        }
        Reaper reaper = new Reaper(namespace, Instant.now().minus(olderThan), options.dryRun());
        FleetResult<List<Microvm>> listed = list(namespace);
        Map<String, List<Microvm>> deleted = new ConcurrentSkipListMap<>();
        FleetResult<Boolean> done = gather(host -> {
            List<Microvm> due = reaper.due(listed.results().getOrDefault(host.endpoint(), List.of()));
            return due.isEmpty()
                    ? CompletableFuture.completedFuture(true)
                    : threads.submit(() -> reaper.delete(
                            host,
                            due,
                            vm -> deleted.computeIfAbsent(host.endpoint(), unused -> new ArrayList<>())
                                    .add(vm)));
        });
        ReapResult.Builder result =
                ReapResult.builder().putAllFailures(listed.failures()).putAllFailures(done.failures());
        deleted.forEach((endpoint, microvms) -> result.putDeleted(endpoint, List.copyOf(microvms)));
        return result.build();
    }

    @Override
    public FleetResult<Optional<ServerInfo>> probe() {
        return gather(FleetClient::probeLater);
    }

    @Override
    public FleetResult<List<Microvm>> list() {
        return gather(host -> host.listLater(""));
    }

    @Override
    public FleetResult<List<Microvm>> list(String namespace) {
        Arguments.nonEmpty(namespace, "namespace");
        return gather(host -> host.listLater(namespace));
    }

    @Override
    public Drift drift(String namespace, Collection<String> expected) {
        return new Drifts(expected).compare(list(namespace));
    }

    @Override
    public <T> FleetResult<T> onEach(Function<FlintlockClient, T> call) {
        requireNonNull(call, "call");
        return gather(host -> threads.submit(() -> call.apply(host)));
    }

    private <T> FleetResult<T> gather(Function<FleetClient, Future<T>> start) {
        Map<FleetClient, Future<T>> running = new LinkedHashMap<>();
        FleetResult.Builder<T> result = FleetResult.builder();
        try {
            openMembers().values().forEach(host -> running.put(host, start.apply(host)));
            running.forEach((host, answer) -> collect(host, answer, result));
        } finally {
            // This interrupts the threads. An asynchronous call has none: it ends at its own
            // deadline, and releases its client then.
            running.values().stream()
                    .filter(answer -> !(answer instanceof CompletableFuture))
                    .forEach(answer -> answer.cancel(true));
        }
        return result.build();
    }

    private static <T> void collect(FleetClient host, Future<T> answer, FleetResult.Builder<T> result) {
        String endpoint = host.endpoint();
        try {
            result.putResult(endpoint, answer.get());
        } catch (InterruptedException e) {
            throw Interruptions.restore(e, "waiting for " + endpoint);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof MicrovmException failure) {
                result.putFailure(endpoint, failure);
            } else if (e.getCause() instanceof IllegalStateException && host.isClosed()) {
                result.putFailure(
                        endpoint, new UnavailableException(endpoint + " left the fleet during the call", e.getCause()));
            } else if (e.getCause() instanceof Error error) {
                throw error;
            } else {
                throw e.getCause() instanceof RuntimeException mistake ? mistake : new IllegalStateException(e);
            }
        }
    }

    private Map<String, FleetClient> openMembers() {
        if (threads.isShutdown()) {
            throw new IllegalStateException("The fleet is closed");
        }
        return members;
    }

    @Override
    public synchronized void close() {
        threads.shutdownNow();
        List<FleetClient> all =
                Stream.concat(members.values().stream(), leaving.stream()).toList();
        members = Map.of();
        leaving.clear();
        placement.changed();
        all.stream()
                .filter(host -> !host.launches().isIdle())
                .map(host -> CompletableFuture.runAsync(host.launches()::deleteAll, Futures::run))
                .toList()
                .forEach(Futures::join);
        all.forEach(FleetClient::closeClients);
    }

    @Override
    public String toString() {
        return "FlintlockFleet" + endpoints();
    }
}
