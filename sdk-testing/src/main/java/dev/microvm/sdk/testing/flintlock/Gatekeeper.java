package dev.microvm.sdk.testing.flintlock;

import dev.microvm.sdk.flintlock.internal.proto.MicroVMExecGrpc;
import dev.microvm.sdk.flintlock.internal.proto.MicroVMGrpc;
import dev.microvm.sdk.flintlock.internal.proto.MicroVMSSHProxyGrpc;
import dev.microvm.sdk.flintlock.internal.transport.Channels;
import dev.microvm.sdk.model.internal.flintlock.GuestData;
import io.grpc.ForwardingServerCall;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;

/** Intercepts each call to inject faults, reject the methods that the host lacks, and check the token. */
final class Gatekeeper implements ServerInterceptor {
    private static final String NO_TOKEN =
            "could not extract token from request header: rpc error: code = Unauthenticated desc = ";

    private final HostSettings settings;
    private final Queue<Status> failures = new ConcurrentLinkedQueue<>();
    private volatile boolean stalled;
    private int repliesToLose;
    private BooleanSupplier losesAtRandom = () -> false;

    Gatekeeper(HostSettings settings) {
        this.settings = settings;
    }

    void stall(boolean on) {
        stalled = on;
    }

    void fail(Status status) {
        if (status.isOk()) {
            throw new IllegalArgumentException("OK is not a failure");
        }
        failures.add(status);
    }

    synchronized void loseReplies(int count) {
        if (count < 0) {
            throw new IllegalArgumentException("A count cannot be negative, but this one is " + count);
        }
        repliesToLose = count;
    }

    synchronized void loseRepliesAtRandom(double share, long seed) {
        if (Double.isNaN(share) || share < 0 || share > 1) {
            throw new IllegalArgumentException("A share lies between 0 and 1, but this one is " + share);
        }
        SplittableRandom random = new SplittableRandom(seed);
        losesAtRandom = () -> random.nextDouble() < share;
    }

    private synchronized boolean losesReply() {
        if (repliesToLose == 0) {
            return losesAtRandom.getAsBoolean();
        }
        repliesToLose--;
        return true;
    }

    @Override
    public <Q, R> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
        if (!stalled) {
            Optional<Status> refusal = Optional.ofNullable(failures.poll())
                    .or(() -> lacking(call.getMethodDescriptor()).map(Status.UNIMPLEMENTED::withDescription))
                    .or(() -> tokenProblem(headers).map(Status.UNAUTHENTICATED::withDescription));
            if (refusal.isEmpty()) {
                return next.startCall(losesReply() ? new Muted<>(call) : call, headers);
            }
            call.close(refusal.get(), new Metadata());
        }
        return new ServerCall.Listener<>() {};
    }

    private Optional<String> lacking(MethodDescriptor<?, ?> method) {
        String service = method.getServiceName();
        if (!settings.guestServices
                && (MicroVMExecGrpc.SERVICE_NAME.equals(service) || MicroVMSSHProxyGrpc.SERVICE_NAME.equals(service))) {
            return Optional.of("unknown service " + service);
        }
        if (!settings.recent
                && method.getFullMethodName()
                        .equals(MicroVMGrpc.getServerInfoMethod().getFullMethodName())) {
            return Optional.of("unknown method ServerInfo for service " + service);
        }
        return Optional.empty();
    }

    private Optional<String> tokenProblem(Metadata headers) {
        String token = settings.token;
        if (token == null) {
            return Optional.empty();
        }
        String header = Objects.requireNonNullElse(headers.get(Channels.AUTHORIZATION), "");
        String[] parts = header.split(" ", 2);
        if (!header.isEmpty() && parts.length < 2) {
            return Optional.of(NO_TOKEN + "Bad authorization string");
        }
        if (!parts[0].equalsIgnoreCase("basic")) {
            return Optional.of(NO_TOKEN + "Request unauthenticated with basic");
        }
        if (parts[1].isEmpty()) {
            return Optional.of("invalid auth token: empty authentication token");
        }
        return parts[1].equals(GuestData.encode(token))
                ? Optional.empty()
                : Optional.of("invalid auth token: failed basic authentication. Check the token supplied");
    }

    /** A call whose service does its work, and whose caller sees only a broken connection. */
    private static final class Muted<Q, R> extends ForwardingServerCall.SimpleForwardingServerCall<Q, R> {
        Muted(ServerCall<Q, R> call) {
            super(call);
        }

        @Override
        public void sendHeaders(Metadata headers) {}

        @Override
        public void sendMessage(R message) {}

        @Override
        public void close(Status status, Metadata trailers) {
            super.close(Status.UNAVAILABLE.withDescription("connection reset by peer"), new Metadata());
        }
    }
}
