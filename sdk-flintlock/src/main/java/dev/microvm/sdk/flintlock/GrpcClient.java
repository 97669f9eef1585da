package dev.microvm.sdk.flintlock;

import com.google.protobuf.Empty;
import dev.microvm.sdk.flintlock.internal.proto.MicroVMGrpc;
import dev.microvm.sdk.flintlock.internal.transport.Action;
import dev.microvm.sdk.flintlock.internal.transport.Connection;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Implements {@link FlintlockClient} by delegating to {@link Creator}, {@link Inventory}, {@link Waits} and others. */
final class GrpcClient implements FlintlockClient {
    private final Connection connection;
    private final Inventory inventory;
    private final Creator creator;
    private final Waits waits;
    private final Launches launches = new Launches(this, () -> {}, () -> {});

    GrpcClient(Connection connection) {
        this.connection = connection;
        this.inventory = new Inventory(connection);
        this.creator = new Creator(connection, inventory);
        this.waits = new Waits(connection, inventory);
    }

    @Override
    public String endpoint() {
        return connection.endpoint();
    }

    @Override
    public RunningMicrovm launch(MicrovmSpec spec, Duration timeout) {
        return launches.launch(spec, Deadline.after(timeout));
    }

    /** Lists microVMs without blocking a thread. An empty namespace means all namespaces. */
    CompletableFuture<List<Microvm>> listLater(String namespace) {
        return inventory.listLater(namespace);
    }

    /** Checks whether the host answers and accepts the credentials, without blocking a thread. */
    CompletableFuture<Optional<ServerInfo>> probeLater() {
        return connection
                .callLater(Action.of("info", ""), MicroVMGrpc.getServerInfoMethod(), Empty.getDefaultInstance())
                .thenApply(info -> Optional.of(Replies.serverInfo(info)))
                // A host rejects an unknown method before it checks the token, so try a method that it knows.
                .exceptionallyCompose(failure -> Futures.cause(failure) instanceof MicrovmException e
                                && e.reason().equals(Reason.UNSUPPORTED)
                        ? inventory.listLater(Launches.NO_UID).thenApply(none -> Optional.empty())
                        : CompletableFuture.failedFuture(failure));
    }

    @Override
    public Microvm create(MicrovmSpec spec) {
        return creator.create(spec);
    }

    @Override
    public Microvm ensure(MicrovmSpec spec) {
        return creator.ensure(spec);
    }

    @Override
    public Microvm get(String uid) {
        return inventory.get(uid(uid));
    }

    @Override
    public Optional<Microvm> find(String uid) {
        try {
            return Optional.of(get(uid));
        } catch (NotFoundException e) {
            return Optional.empty();
        }
    }

    @Override
    public List<Microvm> list() {
        return inventory.list("", "");
    }

    @Override
    public List<Microvm> list(String namespace) {
        return inventory.list(namespace(namespace), "");
    }

    @Override
    public List<Microvm> listNamed(String namespace, String id) {
        return inventory.list(namespace(namespace), Arguments.nonEmpty(id, "id"));
    }

    @Override
    public Stream<Microvm> stream(String namespace) {
        return inventory.stream(namespace(namespace));
    }

    @Override
    public boolean delete(String uid) {
        return inventory.delete(uid(uid), connection.deadline());
    }

    @Override
    public void deleteAndWait(String uid, Duration timeout) {
        waits.deleteAndWait(uid(uid), timeout);
    }

    @Override
    public Microvm awaitCreated(String uid, Duration timeout) {
        return awaitCreated(uid, WaitOptions.of(timeout));
    }

    @Override
    public Microvm awaitCreated(String uid, WaitOptions options) {
        return waits.created(uid(uid), options);
    }

    @Override
    public void awaitDeleted(String uid, Duration timeout) {
        waits.deleted(uid(uid), timeout);
    }

    @Override
    public void awaitGuestAgent(String uid, Duration timeout) {
        waits.guestAgent(uid(uid), timeout);
    }

    @Override
    public CommandResult exec(String uid, Command command) {
        return ExecCall.collect(connection, uid(uid), command, ExecCall.deadline(connection, command));
    }

    @Override
    public RunningCommand start(String uid, Command command) {
        return ExecCall.start(connection, uid(uid), command);
    }

    @Override
    public SshTunnel sshTunnel(String uid, Duration lifetime) {
        return new TunnelCall(connection, uid(uid), Arguments.positive(lifetime, "lifetime"));
    }

    @Override
    public ServerInfo serverInfo() {
        return Replies.serverInfo(
                connection.call(Action.of("info", ""), MicroVMGrpc.getServerInfoMethod(), Empty.getDefaultInstance()));
    }

    @Override
    public void close() {
        launches.deleteAll();
        connection.close();
    }

    @Override
    public String toString() {
        return "FlintlockClient{" + endpoint() + "}";
    }

    private static String uid(String uid) {
        return Arguments.nonEmpty(uid, "uid");
    }

    /**
     * Rejects an empty namespace. A host would read it as all namespaces, which would surprise a caller who deletes the
     * results.
     */
    private static String namespace(String namespace) {
        return Arguments.nonEmpty(namespace, "namespace");
    }
}
