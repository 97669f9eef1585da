package dev.microvm.sdk.benchmarks;

import dev.microvm.sdk.flintlock.FlintlockClient;
import dev.microvm.sdk.flintlock.internal.proto.ApiProto;
import dev.microvm.sdk.flintlock.internal.proto.MicroVMGrpc;
import dev.microvm.sdk.model.infra.v1alpha1.MicrovmMachine;
import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.flintlock.MachineSpecs;
import dev.microvm.sdk.testing.flintlock.FakeFlintlock;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** One created microVM from a fake host on loopback. The stub has no deadline and leaves the reply as protobuf. */
@State(Scope.Benchmark)
public class FlintlockGet {
    private final FakeFlintlock host = FakeFlintlock.start().listen(0);
    private final FlintlockClient client = FlintlockClient.connect(host.access());
    private final ManagedChannel channel = Grpc.newChannelBuilder(host.endpoint(), InsecureChannelCredentials.create())
            .directExecutor()
            .build();
    private final MicroVMGrpc.MicroVMBlockingStub stub = MicroVMGrpc.newBlockingStub(channel);
    private final String uid = client.create(MachineSpecs.forCreate(
                    MicrovmMachine.fromTree(Json.readTree(Machines.json(0))),
                    "lab",
                    List.of(),
                    host.endpoint(),
                    "#cloud-config\n"))
            .uid();

    @TearDown
    public void close() {
        channel.shutdownNow();
        client.close();
        host.close();
    }

    @Benchmark
    public Object ours() {
        return client.get(uid);
    }

    @Benchmark
    public Object stub() {
        return stub.getMicroVM(
                ApiProto.GetMicroVMRequest.newBuilder().setUid(uid).build());
    }
}
