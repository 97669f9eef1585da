package dev.microvm.sdk.testing.flintlock;

import com.google.protobuf.ByteString;
import dev.microvm.sdk.flintlock.Command;
import dev.microvm.sdk.flintlock.internal.proto.MicroVMSSHProxyGrpc;
import dev.microvm.sdk.flintlock.internal.proto.SshProto.SSHProxyRequest;
import dev.microvm.sdk.flintlock.internal.proto.SshProto.SSHProxyResponse;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.io.OutputStream;

/** The daemon's service for SSH tunnels. */
final class SshService extends MicroVMSSHProxyGrpc.MicroVMSSHProxyImplBase {
    private final Guests guests;

    SshService(Guests guests) {
        this.guests = guests;
    }

    @Override
    public StreamObserver<SSHProxyRequest> sSHProxy(StreamObserver<SSHProxyResponse> replies) {
        return new Session(replies);
    }

    private final class Session extends GuestCall<SSHProxyRequest, SSHProxyResponse> {
        Session(StreamObserver<SSHProxyResponse> replies) {
            super(replies, "receiving ssh proxy start message: EOF");
        }

        @Override
        void start(SSHProxyRequest request) {
            if (request.getUid().isEmpty()) {
                throw Status.INVALID_ARGUMENT
                        .withDescription("first message must set uid")
                        .asRuntimeException();
            }
            guests.reach(request.getUid(), "starting guest-agent ssh proxy session: ");
            GuestProcess process = new GuestProcess(
                    request.getUid(),
                    Command.of("sshd").withTimeout(Guests.NO_TIMEOUT),
                    stdin(),
                    output(bytes -> SSHProxyResponse.newBuilder().setData(bytes).build()),
                    OutputStream.nullOutputStream(),
                    text -> {},
                    path -> guests.file(request.getUid(), path));
            guests.run(this, guests.sshd(), process, code -> {}, "proxying ssh traffic: ");
        }

        @Override
        ByteString input(SSHProxyRequest request) {
            return request.getData();
        }

        /** Either side's close ends the call, and output that is still to come is dropped. */
        @Override
        void halfClosed() {
            end(Status.OK);
        }
    }
}
