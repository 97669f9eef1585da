package dev.microvm.sdk.testing.flintlock;

import static dev.microvm.sdk.testing.flintlock.Specs.UNKNOWN_UID;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.microvm.sdk.flintlock.internal.proto.ApiProto;
import dev.microvm.sdk.flintlock.internal.proto.MicroVMGrpc;
import dev.microvm.sdk.flintlock.internal.proto.TypesProto;
import dev.microvm.sdk.flintlock.internal.wire.SpecMapping;
import dev.microvm.sdk.model.host.MicrovmSpec;
import io.grpc.Channel;
import io.grpc.Status;
import org.junit.jupiter.api.AutoClose;

/** A fake host and a generated stub on it, for tests of what is on the wire. */
abstract class BareStubFixture {
    static final String NOT_FOUND = "microvm spec //" + UNKNOWN_UID + " not found";
    static final String GET_UNKNOWN =
            "UNKNOWN getting microvm: error attempting to locate microvm with uid: " + UNKNOWN_UID + ": " + NOT_FOUND;

    @AutoClose
    final FakeHosts hosts = FakeHosts.create();

    final FakeFlintlock host = hosts.host("a.example:9090");
    final Channel channel = hosts.channel(host.access());
    final MicroVMGrpc.MicroVMBlockingStub stub = MicroVMGrpc.newBlockingStub(channel);

    static String answer(Runnable call) {
        return words(Status.fromThrowable(catchThrowable(call::run)));
    }

    static String words(Status status) {
        return status.getCode() + " " + status.getDescription();
    }

    TypesProto.MicroVM create(TypesProto.MicroVMSpec spec) {
        return stub.createMicroVM(ApiProto.CreateMicroVMRequest.newBuilder()
                        .setMicrovm(spec)
                        .build())
                .getMicrovm();
    }

    String create(MicrovmSpec spec) {
        return create(SpecMapping.toProto(spec)).getSpec().getUid();
    }

    void get(String uid) {
        stub.getMicroVM(ApiProto.GetMicroVMRequest.newBuilder().setUid(uid).build());
    }

    void delete(String uid) {
        stub.deleteMicroVM(
                ApiProto.DeleteMicroVMRequest.newBuilder().setUid(uid).build());
    }
}
