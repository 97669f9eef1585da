package dev.microvm.sdk.flintlock;

import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.error.UnauthenticatedException;
import dev.microvm.sdk.model.host.HostAccess;
import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The client for one host of a fleet. It stays valid when the host's credentials change: each call goes to the newest
 * underlying client, and an older one is closed when its last call has ended.
 */
final class FleetClient implements FlintlockClient {
    /** A client, and how many calls and streams are using it. */
    private static final class Lease {
        private final HostAccess access;
        private final FlintlockClient client;
        private int users;

        Lease(HostAccess access, FlintlockClient client) {
            this.access = access;
            this.client = client;
        }
    }

    private final String endpoint;
    private final Launches launches;
    private final Set<Lease> leases = new HashSet<>();
    private volatile Lease current;
    private volatile boolean removed;
    private volatile boolean closed;

    /** Creates the client. {@code onRoom} runs whenever a microVM that was launched through it has been deleted. */
    FleetClient(HostAccess access, FlintlockClient client, Runnable onRoom) {
        endpoint = access.endpoint();
        current = new Lease(access, client);
        leases.add(current);
        launches = new Launches(this, this::closeIfRemovedAndIdle, onRoom);
    }

    HostAccess access() {
        return current.access;
    }

    Launches launches() {
        return launches;
    }

    void replace(HostAccess access, FlintlockClient client) {
        Lease old = acquire();
        synchronized (this) {
            current = new Lease(access, client);
            leases.add(current);
        }
        release(old);
    }

    /** Closes the clients, once the microVMs that were launched here have been closed. */
    void remove() {
        removed = true;
        closeIfRemovedAndIdle();
    }

    private void closeIfRemovedAndIdle() {
        if (removed && launches.isIdle()) {
            closeClients();
        }
    }

    /** Closes the underlying clients. It holds no lock while doing so, because closing runs the calls' listeners. */
    void closeClients() {
        List<Lease> all;
        synchronized (this) {
            closed = true;
            all = List.copyOf(leases);
            leases.clear();
        }
        all.forEach(lease -> lease.client.close());
    }

    boolean isClosed() {
        return closed;
    }

    private synchronized Lease acquire() {
        current.users++;
        return current;
    }

    private void release(Lease lease) {
        synchronized (this) {
            if (--lease.users > 0 || lease.equals(current) || !leases.remove(lease)) {
                return;
            }
        }
        lease.client.close();
    }

    /**
     * Runs a call on the current client. A call that fails authentication has had no effect, so it is repeated if the
     * credentials have changed in the meantime.
     */
    private <T> T call(Function<FlintlockClient, T> call) {
        while (true) {
            Lease lease = acquire();
            try {
                return call.apply(lease.client);
            } catch (UnauthenticatedException e) {
                if (lease.equals(current)) {
                    throw e;
                }
            } finally {
                release(lease);
            }
        }
    }

    private void run(Consumer<FlintlockClient> call) {
        boolean unused = call(client -> {
            call.accept(client);
            return true;
        });
    }

    /** Opens something that outlives the call, such as a stream, and passes it a callback that releases the client. */
    private <T> T hold(BiFunction<FlintlockClient, Runnable, T> open) {
        Lease lease = acquire();
        AtomicBoolean held = new AtomicBoolean(true);
        Runnable releaseLease = () -> {
            if (held.getAndSet(false)) {
                release(lease);
            }
        };
        try {
            return open.apply(lease.client, releaseLease);
        } catch (RuntimeException e) {
            releaseLease.run();
            throw e;
        }
    }

    /**
     * Starts a call asynchronously. Only {@link GrpcClient} can do that without a thread, so any other client gets one.
     */
    private <T> CompletableFuture<T> later(
            Function<GrpcClient, CompletableFuture<T>> own, Function<FlintlockClient, T> other) {
        try {
            return hold((client, releaseLease) -> (client instanceof GrpcClient grpc
                            ? own.apply(grpc)
                            : Futures.start(() -> other.apply(client)))
                    .whenComplete((result, failure) -> releaseLease.run()));
        } catch (IllegalStateException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** Lists microVMs asynchronously. An empty namespace means all namespaces. */
    CompletableFuture<List<Microvm>> listLater(String namespace) {
        return later(
                client -> client.listLater(namespace),
                client -> namespace.isEmpty() ? client.list() : client.list(namespace));
    }

    CompletableFuture<Optional<ServerInfo>> probeLater() {
        return later(GrpcClient::probeLater, client -> {
            try {
                return Optional.of(client.serverInfo());
            } catch (MicrovmException e) {
                if (!e.reason().equals(Reason.UNSUPPORTED)) {
                    throw e;
                }
                client.find(Launches.NO_UID);
                return Optional.empty();
            }
        });
    }

    @Override
    public String endpoint() {
        return endpoint;
    }

    @Override
    public RunningMicrovm launch(MicrovmSpec spec, Duration timeout) {
        return launches.launch(spec, Deadline.after(timeout));
    }

    @Override
    public Microvm create(MicrovmSpec spec) {
        return call(client -> client.create(spec));
    }

    @Override
    public Microvm ensure(MicrovmSpec spec) {
        return call(client -> client.ensure(spec));
    }

    @Override
    public Microvm get(String uid) {
        return call(client -> client.get(uid));
    }

    @Override
    public Optional<Microvm> find(String uid) {
        return call(client -> client.find(uid));
    }

    @Override
    public List<Microvm> list() {
        return call(FlintlockClient::list);
    }

    @Override
    public List<Microvm> list(String namespace) {
        return call(client -> client.list(namespace));
    }

    @Override
    public List<Microvm> listNamed(String namespace, String id) {
        return call(client -> client.listNamed(namespace, id));
    }

    @Override
    public Stream<Microvm> stream(String namespace) {
        return hold((client, releaseLease) -> client.stream(namespace).onClose(releaseLease));
    }

    @Override
    public boolean delete(String uid) {
        return call(client -> client.delete(uid));
    }

    @Override
    public void deleteAndWait(String uid, Duration timeout) {
        run(client -> client.deleteAndWait(uid, timeout));
    }

    @Override
    public Microvm awaitCreated(String uid, Duration timeout) {
        return call(client -> client.awaitCreated(uid, timeout));
    }

    @Override
    public Microvm awaitCreated(String uid, WaitOptions options) {
        return call(client -> client.awaitCreated(uid, options));
    }

    @Override
    public void awaitDeleted(String uid, Duration timeout) {
        run(client -> client.awaitDeleted(uid, timeout));
    }

    @Override
    public void awaitGuestAgent(String uid, Duration timeout) {
        run(client -> client.awaitGuestAgent(uid, timeout));
    }

    @Override
    public CommandResult exec(String uid, Command command) {
        return call(client -> client.exec(uid, command));
    }

    @Override
    public RunningCommand start(String uid, Command command) {
        return hold((client, releaseLease) -> new HeldCommand(client.start(uid, command), releaseLease));
    }

    @Override
    public SshTunnel sshTunnel(String uid, Duration lifetime) {
        return hold((client, releaseLease) -> new HeldTunnel(client.sshTunnel(uid, lifetime), releaseLease));
    }

    @Override
    public ServerInfo serverInfo() {
        return call(FlintlockClient::serverInfo);
    }

    /** Does nothing, since the fleet and its other callers go on using the host. */
    @Override
    public void close() {}

    @Override
    public String toString() {
        return "FlintlockClient{" + endpoint + "}";
    }

    private record HeldCommand(RunningCommand command, Runnable releaseLease) implements RunningCommand {
        @Override
        public OutputStream stdin() {
            return command.stdin();
        }

        @Override
        public CommandResult await(OutputStream stdout, OutputStream stderr) {
            try {
                return command.await(stdout, stderr);
            } finally {
                releaseLease.run();
            }
        }

        @Override
        public void close() {
            command.close();
            releaseLease.run();
        }
    }

    private record HeldTunnel(SshTunnel tunnel, Runnable releaseLease) implements SshTunnel {
        @Override
        public InputStream input() {
            return tunnel.input();
        }

        @Override
        public OutputStream output() {
            return tunnel.output();
        }

        @Override
        public void close() {
            tunnel.close();
            releaseLease.run();
        }
    }
}
