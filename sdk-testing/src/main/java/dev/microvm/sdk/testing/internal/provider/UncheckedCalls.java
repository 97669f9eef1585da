package dev.microvm.sdk.testing.internal.provider;

import dev.microvm.sdk.flintlock.MicrovmState;
import dev.microvm.sdk.flintlock.internal.proto.ApiProto;
import dev.microvm.sdk.flintlock.internal.proto.MicroVMGrpc;
import dev.microvm.sdk.flintlock.internal.proto.TypesProto;
import dev.microvm.sdk.flintlock.internal.transport.Channels;
import dev.microvm.sdk.flintlock.internal.wire.SpecMapping;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.host.MicrovmSpec;
import io.grpc.Channel;
import io.grpc.StatusRuntimeException;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Calls a host as the provider's controller does: nothing is checked and nothing is retried. A failure is a
 * {@link MicrovmException} worded as Go words it, with the host's own text.
 */
public final class UncheckedCalls {
    private static final long TIMEOUT_SECONDS = 10;

    private final MicroVMGrpc.MicroVMBlockingStub stub;

    /** What the controller reads from a reply. */
    public record Seen(String uid, MicrovmState state) {}

    /** Sends the token unless it is empty. */
    public UncheckedCalls(Channel channel, String token) {
        this.stub = MicroVMGrpc.newBlockingStub(token.isEmpty() ? channel : Channels.withToken(channel, token));
    }

    public Seen create(MicrovmSpec spec) {
        ApiProto.CreateMicroVMRequest request = ApiProto.CreateMicroVMRequest.newBuilder()
                .setMicrovm(SpecMapping.toProto(spec))
                .build();
        return seen(call(host -> host.createMicroVM(request)).getMicrovm());
    }

    public Seen get(String uid) {
        return seen(call(host -> host.getMicroVM(
                        ApiProto.GetMicroVMRequest.newBuilder().setUid(uid).build()))
                .getMicrovm());
    }

    public void delete(String uid) {
        call(host -> host.deleteMicroVM(
                ApiProto.DeleteMicroVMRequest.newBuilder().setUid(uid).build()));
    }

    private <T> T call(Function<MicroVMGrpc.MicroVMBlockingStub, T> call) {
        try {
            return call.apply(stub.withDeadlineAfter(TIMEOUT_SECONDS, TimeUnit.SECONDS));
        } catch (StatusRuntimeException e) {
            String code = Stream.of(e.getStatus().getCode().name().split("_", -1))
                    .map(word -> word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT))
                    .collect(Collectors.joining());
            throw new MicrovmException(
                    Reason.of(code),
                    "rpc error: code = " + code + " desc = " + e.getStatus().getDescription(),
                    e);
        }
    }

    private static Seen seen(TypesProto.MicroVM vm) {
        return new Seen(
                vm.getSpec().getUid(),
                MicrovmState.of(vm.getStatus().getState().name().toLowerCase(Locale.ROOT)));
    }
}
