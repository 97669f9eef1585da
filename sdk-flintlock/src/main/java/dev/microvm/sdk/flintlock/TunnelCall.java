package dev.microvm.sdk.flintlock;

import com.google.protobuf.ByteString;
import dev.microvm.sdk.flintlock.internal.proto.MicroVMSSHProxyGrpc;
import dev.microvm.sdk.flintlock.internal.proto.SshProto.SSHProxyRequest;
import dev.microvm.sdk.flintlock.internal.proto.SshProto.SSHProxyResponse;
import dev.microvm.sdk.flintlock.internal.transport.Action;
import dev.microvm.sdk.flintlock.internal.transport.CallStream;
import dev.microvm.sdk.flintlock.internal.transport.Connection;
import dev.microvm.sdk.flintlock.internal.transport.RequestOutput;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CancellationException;

/** The gRPC call behind one SSH tunnel. */
final class TunnelCall implements SshTunnel {
    private final CallStream<SSHProxyRequest, SSHProxyResponse> call;
    private final InputStream input = new Input();
    private final OutputStream output;

    TunnelCall(Connection connection, String uid, Duration lifetime) {
        this.call = connection.open(
                Action.of("tunnel", uid), MicroVMSSHProxyGrpc.getSSHProxyMethod(), Deadline.after(lifetime), 1);
        this.output = new RequestOutput<>(call, CallStream.NEVER) {
            @Override
            protected SSHProxyRequest request(ByteString data) {
                return SSHProxyRequest.newBuilder().setData(data).build();
            }
        };
        call.send(SSHProxyRequest.newBuilder().setUid(uid).build());
    }

    @Override
    public InputStream input() {
        return input;
    }

    @Override
    public OutputStream output() {
        return output;
    }

    @Override
    public void close() {
        call.close();
    }

    private final class Input extends InputStream {
        private ByteBuffer unread = ByteBuffer.allocate(0);

        @Override
        public int read() throws IOException {
            return fill() ? Byte.toUnsignedInt(unread.get()) : -1;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            Objects.checkFromIndexSize(offset, length, bytes.length);
            if (length > 0 && !fill()) {
                return -1;
            }
            int count = Math.min(length, unread.remaining());
            unread.get(bytes, offset, count);
            return count;
        }

        private boolean fill() throws IOException {
            try {
                while (!unread.hasRemaining()) {
                    SSHProxyResponse reply = call.next();
                    if (reply == null) {
                        return false;
                    }
                    unread = reply.getData().asReadOnlyByteBuffer();
                }
                return true;
            } catch (MicrovmException | CancellationException e) {
                throw new IOException(e.getMessage(), e);
            }
        }

        @Override
        public int available() {
            return unread.remaining();
        }

        @Override
        public void close() {
            call.close();
        }
    }
}
