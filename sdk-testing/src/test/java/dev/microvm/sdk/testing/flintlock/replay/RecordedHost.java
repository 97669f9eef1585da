package dev.microvm.sdk.testing.flintlock.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import dev.microvm.sdk.flintlock.internal.proto.MicroVMExecGrpc;
import dev.microvm.sdk.flintlock.internal.proto.MicroVMGrpc;
import dev.microvm.sdk.flintlock.internal.proto.MicroVMSSHProxyGrpc;
import dev.microvm.sdk.flintlock.internal.transport.Channels;
import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.flintlock.GuestData;
import dev.microvm.sdk.testing.flintlock.FakeFlintlock;
import dev.microvm.sdk.testing.flintlock.FakeHosts;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientInterceptors;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.MetadataUtils;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A fake that is set up as the recorded host was, and answers in the form of the recordings. */
final class RecordedHost {
    /** What the recordings have in place of each uid that the host made. */
    static final String UID = "01FTBEN93VPVR44CKASKPBK7SA";

    static final String KERNEL = "registry.test:5000/kernel:test";
    static final String MISSING_IMAGE = "registry.test:5000/nope:1";

    /** The fake does not copy the words of containerd's filter parser and of Go's YAML parser, which follow these. */
    private static final Pattern PARSER =
            Pattern.compile("(?s)(parse error|unmarshalling exists instance metadata):.*");

    private final FakeHosts hosts = FakeHosts.create();
    final FakeFlintlock fake =
            hosts.host("recorded.test:9090").actAsOldRelease().retryWithBackoff();

    /**
     * Removes from the fake what the recorded requests name but the recorded host lacked. No validation rule can know
     * of these gaps.
     */
    RecordedHost withItsGaps() {
        fake.failPulls("registry.test:5000/kernel:nope")
                .failPulls(MISSING_IMAGE)
                .removeFile(KERNEL, "vmlinux")
                .removeBridge("nope")
                .removeBridge("b".repeat(20))
                .removeParentInterface();
        return this;
    }

    /** Returns the {@code reply} or the {@code status}. */
    Tree call(String method, Tree request) {
        return call(method, request, "");
    }

    Tree call(String method, Tree request, String authorization) {
        Metadata headers = new Metadata();
        if (!authorization.isEmpty()) {
            headers.put(Channels.AUTHORIZATION, authorization);
        }
        Channel channel = ClientInterceptors.intercept(
                hosts.channel(fake.access()), MetadataUtils.newAttachHeadersInterceptor(headers));
        try {
            return Tree.of("reply", Json.readTree(JsonFormat.printer().print(send(channel, method(method), request))));
        } catch (StatusRuntimeException e) {
            return Tree.of(
                    "status",
                    Tree.of(
                            "code",
                            e.getStatus().getCode().name(),
                            "message",
                            e.getStatus().getDescription()));
        } catch (InvalidProtocolBufferException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static MethodDescriptor<?, ?> method(String name) {
        return Stream.of(
                        MicroVMGrpc.getServiceDescriptor(),
                        MicroVMExecGrpc.getServiceDescriptor(),
                        MicroVMSSHProxyGrpc.getServiceDescriptor())
                .flatMap(service -> service.getMethods().stream())
                .filter(method -> name.equals(method.getBareMethodName()) || name.equals(method.getFullMethodName()))
                .findFirst()
                .orElseThrow();
    }

    private static <Q, R> Message send(Channel channel, MethodDescriptor<Q, R> method, Tree json) {
        var marshaller = (MethodDescriptor.PrototypeMarshaller<Q>) method.getRequestMarshaller();
        Message.Builder request = ((Message) requireNonNull(marshaller.getMessagePrototype())).newBuilderForType();
        Q message = marshaller.getMessageClass().cast(parse(json, request).build());
        return (Message) ClientCalls.blockingUnaryCall(channel, method, CallOptions.DEFAULT, message);
    }

    static <B extends Message.Builder> B parse(Tree json, B message) {
        try {
            JsonFormat.parser().merge(new String(Json.toBytes(json), UTF_8), message);
            return message;
        } catch (InvalidProtocolBufferException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns an answer, of the fake or recorded, without what is random or belongs to one machine. */
    @Nullable
    Object comparable(@Nullable Object value) {
        if (value instanceof Tree tree) {
            Tree.Builder result = Tree.builder();
            tree.forEach((key, child) -> result.put(key, comparable(key, child)));
            return result.build();
        }
        if (value instanceof List<?> items) {
            return items.stream().map(this::comparable).toList();
        }
        if (value instanceof String text) {
            return fake.microvms().stream()
                    .map(vm -> vm.uid())
                    .reduce(PARSER.matcher(text).replaceFirst("$1"), (result, uid) -> result.replace(uid, UID));
        }
        return value;
    }

    private @Nullable Object comparable(String key, @Nullable Object value) {
        return switch (key) {
            case "hostDeviceName", "index", "macAddress" -> "chosen by the host";
            case "source" -> value instanceof String ? "chosen by the host" : comparable(value);
            case "meta-data", "vendor-data", "network-config" ->
                comparable(GuestData.decode(String.valueOf(value)).orElseThrow());
            // A volume without a source has an empty entry, which the fake leaves out and no client shows.
            case "status" -> comparable(value instanceof Tree status ? withMountedVolumes(status) : value);
            default -> comparable(value);
        };
    }

    private static Tree withMountedVolumes(Tree status) {
        Tree.Builder mounted = Tree.builder();
        status.tree("volumes").keySet().stream()
                .filter(id -> !status.tree("volumes", id, "mount").isEmpty())
                .forEach(id -> mounted.put(id, status.tree("volumes", id)));
        return status.with("volumes", mounted.build());
    }

    /** Closes the host, and tells whether it got a request that harms a real one. */
    boolean closeAndWasHarmed() {
        try {
            hosts.close();
            return false;
        } catch (AssertionError alarm) {
            return true;
        }
    }
}
