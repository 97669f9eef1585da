package dev.microvm.sdk.flintlock;

import dev.microvm.sdk.flintlock.internal.proto.ApiProto;
import dev.microvm.sdk.flintlock.internal.proto.MicroVMGrpc;
import dev.microvm.sdk.flintlock.internal.proto.TypesProto;
import dev.microvm.sdk.flintlock.internal.transport.Action;
import dev.microvm.sdk.flintlock.internal.transport.CallStream;
import dev.microvm.sdk.flintlock.internal.transport.Connection;
import dev.microvm.sdk.flintlock.internal.transport.Failures;
import dev.microvm.sdk.flintlock.internal.wire.SpecMapping;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.error.UnavailableException;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The calls that are safe to repeat: reads and deletes. */
final class Inventory {
    private static final Comparator<TypesProto.MicroVM> OLDEST_FIRST =
            Comparator.comparing(vm -> vm.getSpec().getUid());

    private final Connection connection;

    Inventory(Connection connection) {
        this.connection = connection;
    }

    Microvm get(String uid) {
        Deadline deadline = connection.deadline();
        return connection.retrying(
                deadline, connection.limits().maxAttempts(), attempt -> getOnce(uid, deadline, attempt));
    }

    Microvm getOnce(String uid, Deadline deadline, int attempt) {
        Action action = Action.of("get", uid);
        ApiProto.GetMicroVMRequest request =
                ApiProto.GetMicroVMRequest.newBuilder().setUid(uid).build();
        return read(
                action,
                connection
                        .once(action, MicroVMGrpc.getGetMicroVMMethod(), request, deadline, attempt)
                        .getMicrovm());
    }

    /** Lists the microVMs with a namespace and an id. An empty string matches everything. */
    List<Microvm> list(String namespace, String id) {
        return list(namespace, id, connection.limits().maxAttempts(), vm -> true);
    }

    List<Microvm> list(String namespace, String id, int maxAttempts, Predicate<TypesProto.MicroVM> filter) {
        Action action = Action.of("list", id.isEmpty() ? namespace : namespace + "/" + id);
        ApiProto.ListMicroVMsRequest.Builder request =
                ApiProto.ListMicroVMsRequest.newBuilder().setNamespace(namespace);
        SpecMapping.text(id).ifPresent(request::setName);
        Deadline deadline = connection.deadline();
        return read(
                action,
                id,
                filter,
                connection.retrying(
                        deadline,
                        maxAttempts,
                        attempt -> connection.once(
                                action, MicroVMGrpc.getListMicroVMsMethod(), request.build(), deadline, attempt)));
    }

    CompletableFuture<List<Microvm>> listLater(String namespace) {
        Action action = Action.of("list", namespace);
        return connection
                .callLater(
                        action,
                        MicroVMGrpc.getListMicroVMsMethod(),
                        ApiProto.ListMicroVMsRequest.newBuilder()
                                .setNamespace(namespace)
                                .build())
                .thenApply(reply -> read(action, "", vm -> true, reply));
    }

    private List<Microvm> read(
            Action action, String id, Predicate<TypesProto.MicroVM> filter, ApiProto.ListMicroVMsResponse reply) {
        return reply.getMicrovmList().stream()
                // Older daemons ignore the name filter, so apply it here too.
                .filter(vm -> id.isEmpty() || vm.getSpec().getId().equals(id))
                .filter(filter)
                .sorted(OLDEST_FIRST)
                .map(vm -> read(action, vm))
                .toList();
    }

    Stream<Microvm> stream(String namespace) {
        Action action = Action.of("stream", namespace);
        Deadline deadline = connection.deadline();
        return connection.retrying(deadline, connection.limits().maxAttempts(), attempt -> {
            CallStream<ApiProto.ListMicroVMsRequest, ApiProto.ListMessage> call =
                    connection.open(action, MicroVMGrpc.getListMicroVMsStreamMethod(), deadline, attempt);
            call.sendOnly(ApiProto.ListMicroVMsRequest.newBuilder()
                    .setNamespace(namespace)
                    .build());
            return Stream.iterate(
                            Optional.ofNullable(call.next()),
                            Optional::isPresent,
                            previous -> Optional.ofNullable(call.next()))
                    .map(message -> read(action, message.orElseThrow().getMicrovm()))
                    .onClose(call::close);
        });
    }

    boolean delete(String uid, Deadline deadline) {
        ApiProto.DeleteMicroVMRequest request =
                ApiProto.DeleteMicroVMRequest.newBuilder().setUid(uid).build();
        AtomicBoolean mayHaveArrived = new AtomicBoolean();
        return connection.retrying(deadline, connection.limits().maxAttempts(), attempt -> {
            try {
                connection.once(
                        Action.of("delete", uid), MicroVMGrpc.getDeleteMicroVMMethod(), request, deadline, attempt);
                return true;
            } catch (NotFoundException e) {
                return mayHaveArrived.get();
            } catch (UnavailableException e) {
                mayHaveArrived.compareAndSet(false, !Failures.wasNeverSent(e));
                throw e;
            }
        });
    }

    /**
     * Converts a reply, and rejects it if it has no uid. Protobuf accepts any bytes that parse, even an empty message.
     */
    Microvm read(Action action, TypesProto.MicroVM vm) {
        if (vm.getSpec().getUid().isEmpty()) {
            throw new MicrovmException(
                    Reason.UNKNOWN, connection.lead(action) + "the reply holds no microVM with a uid");
        }
        return Replies.microvm(vm);
    }
}
