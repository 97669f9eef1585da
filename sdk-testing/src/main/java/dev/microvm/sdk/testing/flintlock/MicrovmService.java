package dev.microvm.sdk.testing.flintlock;

import com.google.protobuf.Empty;
import dev.microvm.sdk.flintlock.internal.proto.ApiProto;
import dev.microvm.sdk.flintlock.internal.proto.MicroVMGrpc;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/** The daemon's main service. */
final class MicrovmService extends MicroVMGrpc.MicroVMImplBase {
    /** The limit of a Go server, which holds in process too. */
    static final int MAX_REQUEST_BYTES = 4 << 20;

    private static final String VERSION = "v0.16.0";

    private final VmStore store;
    private final HostSettings settings;
    private final Alarms alarms;
    private final Supplier<String> endpoint;
    private final long startNanos = System.nanoTime();

    MicrovmService(VmStore store, HostSettings settings, Alarms alarms, Supplier<String> endpoint) {
        this.store = store;
        this.settings = settings;
        this.alarms = alarms;
        this.endpoint = endpoint;
    }

    @Override
    public void createMicroVM(
            ApiProto.CreateMicroVMRequest request, StreamObserver<ApiProto.CreateMicroVMResponse> replies) {
        answer(replies, () -> {
            if (request.getSerializedSize() > MAX_REQUEST_BYTES) {
                throw Status.RESOURCE_EXHAUSTED
                        .withDescription("grpc: received message larger than max (" + request.getSerializedSize()
                                + " vs. " + MAX_REQUEST_BYTES + ")")
                        .asRuntimeException();
            }
            if (!request.hasMicrovm()) {
                throw Status.INVALID_ARGUMENT
                        .withDescription("invalid create microvm request: MicroVMSpec required")
                        .asRuntimeException();
            }
            StoredVm vm = store.create(Plan.accept(request.getMicrovm(), settings, alarms));
            return List.of(ApiProto.CreateMicroVMResponse.newBuilder()
                    .setMicrovm(vm.message())
                    .build());
        });
    }

    @Override
    public void getMicroVM(ApiProto.GetMicroVMRequest request, StreamObserver<ApiProto.GetMicroVMResponse> replies) {
        answer(
                replies,
                () -> List.of(ApiProto.GetMicroVMResponse.newBuilder()
                        .setMicrovm(store.get(given(request.getUid())).message())
                        .build()));
    }

    @Override
    public void deleteMicroVM(ApiProto.DeleteMicroVMRequest request, StreamObserver<Empty> replies) {
        answer(replies, () -> {
            store.delete(given(request.getUid()));
            return List.of(Empty.getDefaultInstance());
        });
    }

    @Override
    public void listMicroVMs(
            ApiProto.ListMicroVMsRequest request, StreamObserver<ApiProto.ListMicroVMsResponse> replies) {
        answer(
                replies,
                () -> List.of(ApiProto.ListMicroVMsResponse.newBuilder()
                        .addAllMicrovm(store.list(request.getNamespace(), request.getName()).stream()
                                .map(StoredVm::message)
                                .toList())
                        .build()));
    }

    @Override
    public void listMicroVMsStream(ApiProto.ListMicroVMsRequest request, StreamObserver<ApiProto.ListMessage> replies) {
        answer(
                replies,
                () -> store.list(given(request.getNamespace()), "").stream()
                        .map(vm -> ApiProto.ListMessage.newBuilder()
                                .setMicrovm(vm.message())
                                .build())
                        .toList());
    }

    @Override
    public void serverInfo(Empty request, StreamObserver<ApiProto.ServerInfoResponse> replies) {
        Duration uptime = Duration.ofNanos(System.nanoTime() - startNanos);
        boolean enabled = settings.guestServices;
        ApiProto.GuestAgentServiceInfo service = ApiProto.GuestAgentServiceInfo.newBuilder()
                .setEnabled(enabled)
                .setAddress(enabled ? endpoint.get() : "")
                .build();
        ApiProto.ServerInfoResponse.Builder info =
                ApiProto.ServerInfoResponse.newBuilder().setExec(service).setSshProxy(service);
        info.getVersionBuilder().setVersion(VERSION).setBuildDate("undefined").setCommitHash("fake");
        info.getUptimeBuilder().setSeconds(uptime.toSeconds()).setNanos(uptime.toNanosPart());
        answer(replies, () -> List.of(info.build()));
    }

    private static String given(String field) {
        if (field.isEmpty()) {
            throw Status.INVALID_ARGUMENT.withDescription("invalid request").asRuntimeException();
        }
        return field;
    }

    private static <R> void answer(StreamObserver<R> replies, Supplier<List<R>> work) {
        List<R> messages;
        try {
            messages = work.get();
        } catch (StatusRuntimeException e) {
            replies.onError(e);
            return;
        }
        messages.forEach(replies::onNext);
        replies.onCompleted();
    }
}
