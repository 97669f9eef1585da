package dev.microvm.sdk.flintlock;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.microvm.sdk.flintlock.internal.proto.ExecProto.ExecCommandRequest;
import dev.microvm.sdk.flintlock.internal.proto.ExecProto.ExecCommandResponse;
import dev.microvm.sdk.flintlock.internal.proto.ExecProto.ExecStart;
import dev.microvm.sdk.flintlock.internal.proto.MicroVMExecGrpc;
import dev.microvm.sdk.flintlock.internal.transport.Action;
import dev.microvm.sdk.flintlock.internal.transport.CallStream;
import dev.microvm.sdk.flintlock.internal.transport.Connection;
import dev.microvm.sdk.flintlock.internal.transport.Failures;
import dev.microvm.sdk.flintlock.internal.transport.RequestOutput;
import dev.microvm.sdk.flintlock.internal.wire.SpecMapping;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.OutcomeUnknownException;
import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import dev.microvm.sdk.model.internal.support.time.Durations;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The gRPC call that runs one command in a guest. */
final class ExecCall implements RunningCommand {
    /** The time between a guest's SIGTERM and its SIGKILL. */
    private static final Duration KILL_DELAY = Duration.ofSeconds(5);

    private static final Set<Integer> KILLED = Set.of(128 + 15, 128 + 9);

    private static final int QUOTED_ERROR_BYTES = 1000;

    private final String lead;
    private final long maxBytes;
    private final Deadline killDeadline;
    private final Deadline commandDeadline;
    private final CallStream<ExecCommandRequest, ExecCommandResponse> call;
    private final OutputStream stdin;
    private final AtomicBoolean awaited = new AtomicBoolean();

    // These describe the replies that have arrived, whether or not they were read. Only gRPC's thread writes them.
    private final AtomicLong arrivedBytes = new AtomicLong();
    private volatile ByteString lastErrors = ByteString.EMPTY;
    private volatile OptionalInt exitCode = OptionalInt.empty();

    private ExecCall(Connection connection, String uid, Command command, boolean hasStdin, Deadline deadline) {
        Action action = Action.of("exec", uid);
        ExecStart start = ExecStart.newBuilder()
                .setUid(uid)
                .setCmd(command.program())
                .addAllArgs(command.args())
                .setCwd(command.directory().orElse(""))
                .putAllEnv(command.env())
                .setUser(command.user().orElse(""))
                .setTimeoutSeconds(seconds(command))
                .setHasStdin(hasStdin)
                .build();
        this.lead = connection.lead(action);
        this.commandDeadline = Deadline.after(command.timeout());
        this.killDeadline = Deadline.after(KILL_DELAY.plusSeconds(seconds(command)));
        // Output larger than half the heap could not be copied out of the result.
        this.maxBytes = Math.min(
                connection.limits().maxReplyBytes(), Runtime.getRuntime().maxMemory() / 2);
        this.call = connection.open(action, MicroVMExecGrpc.getExecCommandMethod(), deadline, 1, this::arrived);
        this.stdin = new Input();
        call.send(ExecCommandRequest.newBuilder().setStart(start).build());
        call.send(UnsafeByteOperations.unsafeWrap(command.stdin()), ExecCall::input);
    }

    /** Leaves the guest time to enforce the command's timeout, so that its exit code and last output still arrive. */
    static Deadline deadline(Connection connection, Command command) {
        return Deadline.after(KILL_DELAY
                .plusSeconds(seconds(command))
                .plus(connection.limits().timeout()));
    }

    private static int seconds(Command command) {
        return (int) Math.min(
                        Integer.MAX_VALUE - 1, command.timeout().minusNanos(1).toSeconds())
                + 1;
    }

    static RunningCommand start(Connection connection, String uid, Command command) {
        return new ExecCall(connection, uid, command, true, deadline(connection, command));
    }

    static CommandResult collect(Connection connection, String uid, Command command, Deadline deadline) {
        boolean hasStdin = command.stdin().length > 0;
        ExecCall call = new ExecCall(connection, uid, command, hasStdin, deadline);
        if (hasStdin) {
            call.endInput();
        }
        // A concatenation shares the chunks, so the output is held only once.
        AtomicReference<ByteString> stdout = new AtomicReference<>(ByteString.EMPTY);
        AtomicReference<ByteString> stderr = new AtomicReference<>(ByteString.EMPTY);
        CommandResult result = call.await(
                bytes -> stdout.accumulateAndGet(bytes, ByteString::concat),
                bytes -> stderr.accumulateAndGet(bytes, ByteString::concat),
                call.maxBytes);
        return result.withOutput(requireNonNull(stdout.get()), requireNonNull(stderr.get()));
    }

    private void arrived(ExecCommandResponse reply) {
        arrivedBytes.addAndGet(reply.getSerializedSize());
        if (reply.hasExitCode()) {
            exitCode = OptionalInt.of(reply.getExitCode());
        } else if (reply.hasStderr() || reply.hasError()) {
            ByteString errors = lastErrors.concat(reply.getStderr()).concat(reply.getErrorBytes());
            lastErrors = errors.substring(Math.max(0, errors.size() - QUOTED_ERROR_BYTES));
        }
    }

    private final class Input extends RequestOutput<ExecCommandRequest> {
        Input() {
            super(call, killDeadline);
        }

        @Override
        protected ExecCommandRequest request(ByteString bytes) {
            return input(bytes);
        }

        @Override
        protected boolean mayBuffer() {
            return !awaited.get() && arrivedBytes.get() < maxBytes;
        }

        @Override
        protected String whyEnded() {
            String errors = lastErrors.toStringUtf8().strip();
            if (exitCode.isPresent()) {
                return "The command has exited with code " + exitCode.getAsInt()
                        + (errors.isEmpty() ? "" : ": " + errors);
            }
            return call.hasEnded()
                    ? "The command has been stopped"
                    : "The command has not read its input within its timeout of "
                            + Durations.format(commandDeadline.timeout())
                            + (arrivedBytes.get() < maxBytes
                                    ? ""
                                    : "; read its output on another thread, since no more fits in memory");
        }

        @Override
        protected void onClose() {
            endInput();
        }
    }

    private static ExecCommandRequest input(ByteString bytes) {
        return ExecCommandRequest.newBuilder().setStdin(bytes).build();
    }

    private void endInput() {
        call.send(ExecCommandRequest.newBuilder().setStdinEof(true).build());
    }

    @Override
    public OutputStream stdin() {
        return stdin;
    }

    @Override
    public CommandResult await(OutputStream stdout, OutputStream stderr) {
        requireNonNull(stdout, "stdout");
        requireNonNull(stderr, "stderr");
        return await(bytes -> copy(bytes, stdout), bytes -> copy(bytes, stderr), Long.MAX_VALUE);
    }

    private CommandResult await(Consumer<ByteString> stdout, Consumer<ByteString> stderr, long mostBytes) {
        if (awaited.getAndSet(true)) {
            throw new IllegalStateException("The command's output has been read already");
        }
        List<String> complaints = new ArrayList<>();
        long bytes = 0;
        try (call) {
            for (ExecCommandResponse reply = next(); reply != null; reply = next()) {
                bytes += (long) reply.getStdout().size() + reply.getStderr().size();
                if (bytes > mostBytes) {
                    throw new OutcomeUnknownException(
                            lead + "the command was stopped after " + mostBytes
                                    + " bytes of output; stream it with start, or raise maxReplyBytes and the heap to twice that");
                }
                if (reply.hasStdout()) {
                    stdout.accept(reply.getStdout());
                } else if (reply.hasStderr()) {
                    stderr.accept(reply.getStderr());
                } else if (reply.hasError()) {
                    complaints.add(reply.getError());
                } else if (reply.hasExitCode()) {
                    return result(reply.getExitCode(), complaints);
                }
            }
        }
        complaints.add(0, "the host ended the call without an exit code");
        throw new OutcomeUnknownException(lead + String.join("; ", complaints));
    }

    private @Nullable ExecCommandResponse next() {
        try {
            return call.next();
        } catch (MicrovmException e) {
            boolean lostContact = Failures.wasUnanswered(e) || e.reason().equals(Reason.UNKNOWN);
            throw lostContact && !Failures.wasNeverSent(e)
                    ? new OutcomeUnknownException(e.getMessage() + "; the command may have run", e)
                    : e;
        }
    }

    private static void copy(ByteString bytes, OutputStream out) {
        try {
            if (!bytes.isEmpty()) {
                bytes.writeTo(out);
                out.flush();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private CommandResult result(int code, List<String> complaints) {
        return CommandResult.builder()
                .exitCode(code)
                .agentError(SpecMapping.text(String.join("; ", complaints)))
                .timedOut(KILLED.contains(code) && commandDeadline.hasPassed())
                .build();
    }

    @Override
    public void close() {
        call.close();
    }
}
