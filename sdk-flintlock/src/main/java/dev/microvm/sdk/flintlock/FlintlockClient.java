package dev.microvm.sdk.flintlock;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.flintlock.internal.transport.CallLimits;
import dev.microvm.sdk.flintlock.internal.transport.Connection;
import dev.microvm.sdk.model.call.CallListener;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.error.OutcomeUnknownException;
import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.error.UnauthenticatedException;
import dev.microvm.sdk.model.error.UnavailableException;
import dev.microvm.sdk.model.error.WaitFailedException;
import dev.microvm.sdk.model.error.WaitTimeoutException;
import dev.microvm.sdk.model.host.HostAccess;
import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.internal.support.time.Backoff;
import dev.microvm.sdk.model.internal.support.version.Versions;
import io.grpc.Channel;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A client for one flintlock host. It is an interface so that it can be mocked, and is not meant to be implemented.
 *
 * <p>Every call has a deadline. Reads and deletes are retried with back-off within it. Any call can throw
 * {@link UnavailableException} if the host does not answer, {@link UnauthenticatedException} if it refuses the token or
 * the client certificate, and a {@link MicrovmException} with {@link Reason#CONFIGURATION} if the host's certificate
 * cannot be verified, or with {@link Reason#UNSUPPORTED} if the host is too old for the call.
 */
public interface FlintlockClient extends AutoCloseable {
    /**
     * Returns a client with the default limits. It dials on its first call.
     *
     * @throws MicrovmException if a setting in {@code access} is unusable; the message names it
     */
    static FlintlockClient connect(HostAccess access) {
        return builder().access(access).build();
    }

    /** Returns a builder, for other limits, a listener, or a channel of your own. */
    static Builder builder() {
        return new Builder();
    }

    /** Returns the host and port that this client calls. */
    String endpoint();

    /**
     * Creates a microVM, and waits until it has started and, if the spec allows one, its guest agent answers. Closing
     * the result deletes it.
     *
     * <p>If any of that fails or is interrupted, the microVM is deleted, and the first failure is thrown.
     *
     * @param timeout the time limit for the whole launch, excluding the deletion after a failure
     * @throws InvalidException as {@link #create} does
     * @throws MicrovmException with {@link Reason#UNSUPPORTED} if the spec allows an agent and the host cannot run
     *     commands; nothing is created in that case
     * @throws WaitFailedException if the microVM fails
     * @throws WaitTimeoutException if time runs out
     * @throws OutcomeUnknownException if contact was lost during the create, so that a microVM may be left behind
     */
    default RunningMicrovm launch(MicrovmSpec spec, Duration timeout) {
        throw new UnsupportedOperationException();
    }

    /**
     * Creates one new microVM, even if the namespace has one with this id, and returns it while it is still pending.
     *
     * <p>A request is never blindly repeated. It carries a random mark in its metadata, and when no reply comes the
     * client looks for that mark on the host, for up to one more timeout, before it sends anything again.
     *
     * <p>Each interface without a MAC address gets a random one, the same in every attempt, and an address in another
     * notation is rewritten with colons. The host's own {@code eth0} is dropped from a spec that was read back.
     *
     * @throws InvalidException if the spec is certain to be refused, to fail, to make the hypervisor exit or to harm
     *     the host, in which case nothing is sent; or if the host refuses it. Mistakes that depend on the host, or that
     *     may affect only the guest, are logged as warnings.
     * @throws OutcomeUnknownException if the request may have arrived and its microVM could not be found; call
     *     {@link #ensure} once the host answers again
     */
    Microvm create(MicrovmSpec spec);

    /**
     * Returns the oldest microVM with the spec's namespace and id, and creates one only if there is none.
     *
     * <p>A microVM that is being deleted is ignored, but one that has failed or has a different spec is returned. Hosts
     * cannot do this atomically: when two processes race, each looks again after creating, and deletes its own microVM
     * if it sees an older one.
     */
    Microvm ensure(MicrovmSpec spec);

    /**
     * Returns a microVM as it is now.
     *
     * @throws NotFoundException if the host has none with this uid
     */
    Microvm get(String uid);

    /** Returns a microVM as it is now, if the host has one with this uid. */
    Optional<Microvm> find(String uid);

    /** Returns the microVMs of every namespace, in every state, oldest first. */
    List<Microvm> list();

    /** Returns the microVMs of one namespace, in every state, oldest first. */
    List<Microvm> list(String namespace);

    /** Returns the microVMs that have one namespace and id, in every state, oldest first. */
    List<Microvm> listNamed(String namespace, String id);

    /**
     * Returns the microVMs of one namespace as they arrive, in no order, without holding them all in memory.
     *
     * <p>It is a snapshot and not a watch, and must be read within the timeout. Close the stream if you leave it early.
     * A failure after the first microVM is not retried, and is thrown by the stream's terminal operation.
     */
    Stream<Microvm> stream(String namespace);

    /**
     * Asks the host to remove a microVM, and returns without waiting.
     *
     * @return false if the host is known to have had no such microVM
     */
    boolean delete(String uid);

    /**
     * Removes a microVM, if it exists, and waits until it is gone. The request is repeated if the host loses it, which
     * can happen while the host is still creating the microVM.
     *
     * <p>It usually takes seconds. But a host deletes a microVM that is failing only when its next attempt is due,
     * which is up to 220 seconds away, so allow five minutes.
     *
     * @throws WaitTimeoutException if it is still there when the time is up
     */
    void deleteAndWait(String uid, Duration timeout);

    /**
     * Waits until the host has started a microVM. The guest may not have booted yet. Like all waits of this client, it
     * polls, and keeps polling while the host is unreachable.
     *
     * @throws WaitFailedException if the microVM fails, or is being deleted or gone
     * @throws WaitTimeoutException if it is still pending when the time is up
     */
    Microvm awaitCreated(String uid, Duration timeout);

    /** Waits as {@link #awaitCreated(String, Duration)} does, and can give up long before the host would. */
    Microvm awaitCreated(String uid, WaitOptions options);

    /**
     * Waits until a microVM that someone else deletes is gone.
     *
     * @throws WaitTimeoutException if it is still there when the time is up
     */
    void awaitDeleted(String uid, Duration timeout);

    /**
     * Waits until a microVM is created and the agent in its guest answers, which it tests by running {@code true}.
     *
     * @throws WaitFailedException as {@link #awaitCreated} does, and if the spec did not allow the agent
     * @throws WaitTimeoutException if the agent has not answered when the time is up
     */
    void awaitGuestAgent(String uid, Duration timeout);

    /**
     * Runs a command in a guest to its end and collects its output. An exit code other than 0 is a result, not an
     * exception. Nothing is retried. Interrupting the thread stops the command.
     *
     * @throws UnavailableException if the host or the agent was not reached, so that the command did not start
     * @throws OutcomeUnknownException if contact was lost, and the command may have run
     */
    CommandResult exec(String uid, Command command);

    /**
     * Starts a command in a guest and returns at once, for input and output that are streamed. Failures, those of the
     * start included, are thrown by {@link RunningCommand#await}.
     */
    RunningCommand start(String uid, Command command);

    /**
     * Opens a tunnel to a guest's sshd, for an SSH library to log in through, and returns at once. The host does not
     * acknowledge the request, so a refusal is reported by the first read.
     *
     * @param lifetime the time after which the tunnel is cut
     */
    SshTunnel sshTunnel(String uid, Duration lifetime);

    /** Returns the daemon's version and which of its optional services are on. */
    ServerInfo serverInfo();

    /**
     * Cancels open commands and tunnels, and closes the channel unless it is the caller's. MicroVMs are left running,
     * apart from those of a {@link #launch} that have not been closed.
     */
    @Override
    void close();

    /** Collects the settings of a client. It needs a {@link HostAccess}, a channel or both. */
    final class Builder {
        private static final int LONGEST_PAUSE_FACTOR = 20;

        private @Nullable HostAccess access;
        private @Nullable Channel channel;
        private @Nullable CallListener listener;
        private Duration timeout = Duration.ofSeconds(30);
        private Duration retryPause = Duration.ofMillis(100);
        private int maxAttempts = 5;
        private int maxReplyBytes = 256 << 20;

        private Builder() {
            try {
                Versions.requireSame();
            } catch (LinkageError e) {
                throw new IllegalStateException(Versions.MIXED, e);
            }
        }

        /** Sets the host and the credentials. */
        public Builder access(HostAccess access) {
            this.access = requireNonNull(access, "access");
            return this;
        }

        /**
         * Sends calls over a channel that you have set up and will close. The {@link HostAccess}, if set, then supplies
         * only the token and the endpoint shown in messages. The channel must not have a retry policy for creates.
         */
        public Builder channel(Channel channel) {
            this.channel = requireNonNull(channel, "channel");
            return this;
        }

        /** Sets the time that one call may take, with all its retries. The default is 30 seconds. */
        public Builder timeout(Duration timeout) {
            this.timeout = Arguments.positive(timeout, "timeout");
            return this;
        }

        /** Sets the maximum number of attempts per call, including the first. The default is 5. */
        public Builder maxAttempts(int maxAttempts) {
            this.maxAttempts = Arguments.positive(maxAttempts, "maxAttempts");
            return this;
        }

        /**
         * Sets the initial back-off between retries, and between the polls of a wait. It doubles each time, up to
         * twenty times this value, and jitter shortens it by up to half. The default is 100 milliseconds.
         */
        public Builder retryPause(Duration retryPause) {
            this.retryPause = Arguments.positive(retryPause, "retryPause");
            return this;
        }

        /**
         * Sets the maximum size of a list reply, and of the collected output of one command. The default is 256 MiB.
         * Output is also limited to half the heap.
         */
        public Builder maxReplyBytes(int maxReplyBytes) {
            this.maxReplyBytes = Arguments.positive(maxReplyBytes, "maxReplyBytes");
            return this;
        }

        /**
         * Sets a listener that is notified of each request. The verbs are {@code create}, {@code get}, {@code list},
         * {@code stream}, {@code delete}, {@code info}, {@code exec} and {@code tunnel}.
         */
        public Builder callListener(CallListener listener) {
            this.listener = requireNonNull(listener, "listener");
            return this;
        }

        /**
         * Returns a client, which dials on its first call.
         *
         * @throws MicrovmException if a setting in the {@link HostAccess} is unusable; the message names it
         */
        public FlintlockClient build() {
            if (access == null && channel == null) {
                throw new IllegalStateException("A client needs an access or a channel");
            }
            Backoff backoff = new Backoff(retryPause, retryPause.multipliedBy(LONGEST_PAUSE_FACTOR));
            return new GrpcClient(new Connection(
                    access, channel, new CallLimits(timeout, maxAttempts, backoff, maxReplyBytes), listener));
        }
    }
}
