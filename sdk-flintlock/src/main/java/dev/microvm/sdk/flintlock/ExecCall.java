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
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One command's call. */
final class ExecCall implements RunningCommand {
    /** The time between a guest's SIGTERM and its SIGKILL. */
    private static final Duration KILL_DELAY = Duration.ofSeconds(5);

    private static final Set<Integer> KILLED = Set.of(128 + 15, 128 + 9);

    private final String lead;
    private final Deadline commandDeadline;
    private final CallStream<ExecCommandRequest, ExecCommandResponse> call;
    private final OutputStream stdin;
    private final AtomicBoolean awaited = new AtomicBoolean();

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
        this.call = connection.open(action, MicroVMExecGrpc.getExecCommandMethod(), deadline, 1);
        this.stdin = new RequestOutput<>(call, ExecCall::input, this::endInput);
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
        ByteArrayOutputStream stdout = new ByteArrayOutputStream();
        ByteArrayOutputStream stderr = new ByteArrayOutputStream();
        return call.await(stdout, stderr, connection.limits().maxReplyBytes())
                .withStdoutBytes(stdout.toByteArray())
                .withStderrBytes(stderr.toByteArray());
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
        return await(requireNonNull(stdout, "stdout"), requireNonNull(stderr, "stderr"), Long.MAX_VALUE);
    }

    private CommandResult await(OutputStream stdout, OutputStream stderr, long maxBytes) {
        if (awaited.getAndSet(true)) {
            throw new IllegalStateException("The command's output has been read already");
        }
        List<String> complaints = new ArrayList<>();
        long bytes = 0;
        try (call) {
            for (ExecCommandResponse reply = next(); reply != null; reply = next()) {
                bytes += (long) reply.getStdout().size() + reply.getStderr().size();
                if (bytes > maxBytes) {
                    throw new OutcomeUnknownException(lead + "the command was stopped after " + maxBytes
                            + " bytes of output; stream it with start, or raise maxReplyBytes");
                }
                copy(reply.getStdout(), stdout);
                copy(reply.getStderr(), stderr);
                if (reply.hasError()) {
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

    private CommandResult result(int exitCode, List<String> complaints) {
        return CommandResult.builder()
                .exitCode(exitCode)
                .agentError(SpecMapping.text(String.join("; ", complaints)))
                .timedOut(KILLED.contains(exitCode) && commandDeadline.hasPassed())
                .build();
    }

    @Override
    public void close() {
        call.close();
    }
}
