package dev.microvm.sdk.testing.flintlock;

import com.google.protobuf.ByteString;
import dev.microvm.sdk.flintlock.Command;
import dev.microvm.sdk.flintlock.internal.proto.ExecProto.ExecCommandRequest;
import dev.microvm.sdk.flintlock.internal.proto.ExecProto.ExecCommandResponse;
import dev.microvm.sdk.flintlock.internal.proto.ExecProto.ExecStart;
import dev.microvm.sdk.flintlock.internal.proto.MicroVMExecGrpc;
import dev.microvm.sdk.flintlock.internal.wire.SpecMapping;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** The daemon's service for commands. */
final class ExecService extends MicroVMExecGrpc.MicroVMExecImplBase {
    private final Guests guests;

    ExecService(Guests guests) {
        this.guests = guests;
    }

    @Override
    public StreamObserver<ExecCommandRequest> execCommand(StreamObserver<ExecCommandResponse> replies) {
        return new Session(replies);
    }

    private static Command command(ExecStart start) {
        List<String> words = Stream.concat(Stream.of(start.getCmd()), start.getArgsList().stream())
                .toList();
        return Command.builder()
                .program(start.getShell() ? "sh" : start.getCmd())
                .args(start.getShell() ? List.of("-c", String.join(" ", words)) : start.getArgsList())
                .directory(SpecMapping.text(start.getCwd()))
                .env(start.getEnvMap())
                .user(SpecMapping.text(start.getUser()))
                .timeout(
                        start.getTimeoutSeconds() > 0
                                ? Duration.ofSeconds(start.getTimeoutSeconds())
                                : Guests.NO_TIMEOUT)
                .build();
    }

    private final class Session extends GuestCall<ExecCommandRequest, ExecCommandResponse> {
        Session(StreamObserver<ExecCommandResponse> replies) {
            super(replies, "receiving exec start message: EOF");
        }

        @Override
        void start(ExecCommandRequest request) {
            ExecStart start = request.getStart();
            if (start.getUid().isEmpty() || (start.getCmd().isEmpty() && !start.getShell())) {
                throw Status.INVALID_ARGUMENT
                        .withDescription("first message must be a start message with uid and cmd set")
                        .asRuntimeException();
            }
            guests.reach(start.getUid(), "starting guest-agent exec session: dialling guest-agent control channel: ");
            if (!start.getHasStdin()) {
                endInput();
            }
            GuestProcess process = new GuestProcess(
                    start.getUid(),
                    command(start),
                    stdin(),
                    output(bytes ->
                            ExecCommandResponse.newBuilder().setStdout(bytes).build()),
                    output(bytes ->
                            ExecCommandResponse.newBuilder().setStderr(bytes).build()),
                    text -> send(ExecCommandResponse.newBuilder().setError(text).build()),
                    path -> guests.file(start.getUid(), path));
            guests.run(
                    this,
                    guests::exec,
                    process,
                    code -> send(
                            ExecCommandResponse.newBuilder().setExitCode(code).build()),
                    "reading guest-agent exec session: reading guest-agent frame: ");
        }

        @Override
        ByteString input(ExecCommandRequest request) {
            if (request.getStdinEof()) {
                endInput();
            }
            return request.getStdin();
        }

        @Override
        void halfClosed() {
            endInput();
        }
    }
}
