package dev.microvm.sdk.flintlock;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.error.OutcomeUnknownException;
import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.error.UnavailableException;
import dev.microvm.sdk.model.error.WaitTimeoutException;
import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Launches microVMs through one client, and tracks those that have not been closed yet. */
final class Launches {
    /** A ULID that no microVM has. */
    static final String NO_UID = "0".repeat(26);

    /** How long to wait for a deletion. This is longer than Cloud Hypervisor can take to shut down. */
    static final Duration DELETION_TIMEOUT = Duration.ofSeconds(40);

    /** How long an abandoned launch waits for its create to return and for the microVM to be deleted again. */
    private static final Duration UNDO_TIMEOUT = Duration.ofSeconds(5);

    private static final Logger LOG = LoggerFactory.getLogger(Launches.class);

    private final FlintlockClient host;
    private final Runnable onChange;
    private final Runnable onRoom;
    private final AtomicInteger creating = new AtomicInteger();
    private final Set<Handle> open = ConcurrentHashMap.newKeySet();

    /**
     * Creates the launcher. {@code onChange} runs whenever {@link #isIdle} may have become true, and {@code onRoom}
     * whenever a microVM has been deleted.
     */
    Launches(FlintlockClient host, Runnable onChange, Runnable onRoom) {
        this.onRoom = onRoom;
        this.host = host;
        this.onChange = onChange;
    }

    RunningMicrovm launch(MicrovmSpec spec, Deadline deadline) {
        return awaitStart(awaitCreate(create(spec), spec, deadline), deadline);
    }

    /** Creates the microVM on a separate thread, because an interrupted create would leave no uid to delete it by. */
    CompletableFuture<Handle> create(MicrovmSpec spec) {
        requireNonNull(spec, "spec");
        creating.incrementAndGet();
        return Futures.start(() -> {
            try {
                if (spec.allowGuestAgent()) {
                    requireExec();
                }
                Handle handle = new Handle(host.create(spec));
                open.add(handle);
                return handle;
            } finally {
                creating.decrementAndGet();
                onChange.run();
            }
        });
    }

    private void requireExec() {
        try {
            if (host.serverInfo().execEnabled()) {
                return;
            }
        } catch (MicrovmException e) {
            if (!e.reason().equals(Reason.UNSUPPORTED)) {
                throw e;
            }
        }
        try {
            // Some hosts support exec but are too old to report it. They answer "not found" here, while a host without
            // exec fails with a message that says what it needs.
            host.exec(NO_UID, Command.of("true"));
        } catch (NotFoundException e) {
            LOG.debug("{} runs commands", host.endpoint());
        } catch (OutcomeUnknownException e) {
            throw new UnavailableException("Could not find out whether " + host.endpoint() + " runs commands", e);
        }
    }

    /** Waits for the create. After a timeout or an interrupt, the microVM is deleted as soon as the create returns. */
    Handle awaitCreate(CompletableFuture<Handle> creation, MicrovmSpec spec, Deadline deadline) {
        String activity = "waiting for " + host.endpoint() + " to create " + Outgoing.name(spec);
        try {
            if (!Futures.await(creation, deadline, activity)) {
                throw new WaitTimeoutException(deadline.timedOut(activity));
            }
        } catch (MicrovmException gaveUp) {
            CompletableFuture<?> undone = creation.thenAcceptAsync(handle -> handle.closeAfter(gaveUp), Futures::run);
            Futures.join(Futures.start(() -> Futures.await(undone, Deadline.after(UNDO_TIMEOUT), activity)));
            throw gaveUp;
        }
        return Futures.join(creation);
    }

    RunningMicrovm awaitStart(Handle handle, Deadline deadline) {
        try {
            handle.microvm = host.awaitCreated(handle.uid, deadline.remaining());
            if (handle.microvm.spec().allowGuestAgent()) {
                host.awaitGuestAgent(handle.uid, deadline.remaining());
            }
            return handle;
        } catch (RuntimeException | Error e) {
            handle.closeAfter(e);
            throw e;
        }
    }

    boolean isIdle() {
        return creating.get() == 0 && open.isEmpty();
    }

    /** Forgets a microVM that has been deleted in another way. */
    void forget(String uid) {
        open.stream().filter(handle -> handle.uid.equals(uid)).forEach(Handle::end);
    }

    /** Asks the host to delete the microVMs that are still open. It logs a warning and stops at the first failure. */
    void deleteAll() {
        try {
            for (Handle handle : open) {
                Futures.join(Futures.start(() -> host.delete(handle.uid)));
                handle.end();
            }
        } catch (MicrovmException e) {
            LOG.warn("{} microVMs are left on {}: {}", open.size(), host.endpoint(), e.getMessage());
        }
    }

    /**
     * Waits for a deletion. It repeats the request if the host loses it, which can happen while the host is still
     * creating the microVM.
     */
    static void awaitDeletion(FlintlockClient host, Microvm vm, Deadline deadline) {
        try {
            // A host deletes a failing microVM only when its next attempt is due, and keeps the request until then.
            host.deleteAndWait(vm.uid(), vm.status().retries() > 0 ? Duration.ZERO : deadline.remaining());
        } catch (WaitTimeoutException e) {
            if (host.find(vm.uid())
                    .filter(left -> !left.state().equals(MicrovmState.DELETING))
                    .isPresent()) {
                throw e;
            }
        }
    }

    /** One launched microVM. */
    final class Handle implements RunningMicrovm {
        private final String uid;
        private final Copies copies;
        private volatile Microvm microvm;
        private volatile boolean closed;

        private Handle(Microvm microvm) {
            this.microvm = microvm;
            this.uid = microvm.uid();
            this.copies = new Copies(this::start, uid);
        }

        @Override
        public String endpoint() {
            return host.endpoint();
        }

        @Override
        public Microvm microvm() {
            return microvm;
        }

        @Override
        public CommandResult exec(Command command) {
            return host.exec(openUid(), command);
        }

        @Override
        public RunningCommand start(Command command) {
            return host.start(openUid(), command);
        }

        @Override
        public SshTunnel sshTunnel(Duration lifetime) {
            return host.sshTunnel(openUid(), lifetime);
        }

        @Override
        public void copyIn(Path source, String target) {
            copyIn(source, target, CopyOptions.empty());
        }

        @Override
        public void copyIn(Path source, String target, CopyOptions options) {
            copies.in(source, target, options);
        }

        @Override
        public void copyOut(String source, Path target) {
            copyOut(source, target, CopyOptions.empty());
        }

        @Override
        public void copyOut(String source, Path target, CopyOptions options) {
            copies.out(source, target, options);
        }

        private String openUid() {
            if (closed) {
                throw new IllegalStateException(this + " is closed");
            }
            return uid;
        }

        @Override
        public synchronized void close() {
            closed = true;
            if (open.contains(this)) {
                Futures.join(Futures.start(this::delete));
                end();
            }
        }

        private boolean delete() {
            Optional<Microvm> latest = host.find(uid);
            if (latest.isPresent() && host.delete(uid)) {
                awaitDeletion(host, latest.get(), Deadline.after(DELETION_TIMEOUT));
            }
            return true;
        }

        private void closeAfter(Throwable first) {
            try {
                close();
            } catch (RuntimeException e) {
                LOG.warn("{} may be left: {}", this, e.getMessage());
                first.addSuppressed(e);
                end();
            }
        }

        private void end() {
            closed = true;
            if (open.remove(this)) {
                onChange.run();
                onRoom.run();
            }
        }

        @Override
        public String toString() {
            return "MicroVM " + uid + " on " + host.endpoint();
        }
    }
}
