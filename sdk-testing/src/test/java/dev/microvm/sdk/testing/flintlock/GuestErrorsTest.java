package dev.microvm.sdk.testing.flintlock;

import static dev.microvm.sdk.testing.flintlock.Specs.SPEC;
import static dev.microvm.sdk.testing.flintlock.Specs.UNKNOWN_UID;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Empty;
import dev.microvm.sdk.flintlock.internal.proto.ExecProto;
import dev.microvm.sdk.flintlock.internal.proto.MicroVMExecGrpc;
import dev.microvm.sdk.flintlock.internal.proto.MicroVMSSHProxyGrpc;
import dev.microvm.sdk.flintlock.internal.proto.SshProto;
import io.grpc.CallOptions;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Tests the fake's status codes and error messages for commands and tunnels. */
class GuestErrorsTest extends BareStubFixture {
    private <Q, R> String converse(MethodDescriptor<Q, R> method, List<Q> requests) {
        CompletableFuture<Status> end = new CompletableFuture<>();
        StreamObserver<Q> call = ClientCalls.asyncBidiStreamingCall(
                channel.newCall(method, CallOptions.DEFAULT), new StreamObserver<R>() {
                    @Override
                    public void onNext(R reply) {}

                    @Override
                    public void onError(Throwable failure) {
                        end.complete(Status.fromThrowable(failure));
                    }

                    @Override
                    public void onCompleted() {
                        end.complete(Status.OK);
                    }
                });
        requests.forEach(call::onNext);
        call.onCompleted();
        return words(end.join());
    }

    private String exec(String uid, String cmd) {
        return converse(
                MicroVMExecGrpc.getExecCommandMethod(),
                List.of(ExecProto.ExecCommandRequest.newBuilder()
                        .setStart(ExecProto.ExecStart.newBuilder().setUid(uid).setCmd(cmd))
                        .build()));
    }

    private String ssh(String uid) {
        return converse(
                MicroVMSSHProxyGrpc.getSSHProxyMethod(),
                List.of(SshProto.SSHProxyRequest.newBuilder().setUid(uid).build()));
    }

    @Test
    void guestCallsCheckTheirFirstMessage() {
        assertThat(converse(MicroVMExecGrpc.getExecCommandMethod(), List.of()))
                .isEqualTo("UNKNOWN receiving exec start message: EOF");
        assertThat(converse(MicroVMSSHProxyGrpc.getSSHProxyMethod(), List.of()))
                .isEqualTo("UNKNOWN receiving ssh proxy start message: EOF");
        assertThat(List.of(exec("", "ls"), exec(UNKNOWN_UID, "")))
                .containsOnly("INVALID_ARGUMENT first message must be a start message with uid and cmd set");
        assertThat(ssh("")).isEqualTo("INVALID_ARGUMENT first message must set uid");
        assertThat(List.of(exec(UNKNOWN_UID, "ls"), ssh(UNKNOWN_UID))).containsOnly(GET_UNKNOWN);
    }

    @Test
    void guestCallsNeedACreatedMicrovmWithAnAgentThatAnswers() {
        String without = create(SPEC.withAllowGuestAgent(false));
        String booting = create(SPEC);
        String deleting = create(SPEC);
        host.holdCreates().holdDeletes().holdGuestAgents();
        String pending = create(SPEC);
        delete(deleting);

        assertThat(List.of(exec(without, "ls"), ssh(without), exec(pending, "ls")))
                .containsOnly("FAILED_PRECONDITION microvm was not created with guest agent access enabled");
        assertThat(List.of(exec(deleting, "ls"), ssh(deleting)))
                .containsOnly("FAILED_PRECONDITION microvm is not ready (state: deleting)");
        assertThat(exec(booting, "ls"))
                .isEqualTo(
                        "UNKNOWN starting guest-agent exec session: dialling guest-agent control channel: handshake read: EOF");
        assertThat(ssh(booting)).isEqualTo("UNKNOWN starting guest-agent ssh proxy session: handshake read: EOF");
    }

    @Test
    void aBrokenAgentGetsTheDaemonsMessage() {
        host.onExec(command -> true, process -> {
            throw new IOException("EOF");
        });

        assertThat(exec(create(SPEC), "ls"))
                .isEqualTo("UNKNOWN reading guest-agent exec session: reading guest-agent frame: EOF");
    }

    @Test
    void anOldHostLacksTheNewerCallsWhateverTheToken() {
        host.actAsOldRelease().requireToken("secret");

        assertThat(exec(UNKNOWN_UID, "ls"))
                .isEqualTo("UNIMPLEMENTED unknown service microvmexec.services.api.v1alpha1.MicroVMExec");
        assertThat(ssh(UNKNOWN_UID))
                .isEqualTo("UNIMPLEMENTED unknown service microvmsshproxy.services.api.v1alpha1.MicroVMSSHProxy");
        assertThat(answer(() -> stub.serverInfo(Empty.getDefaultInstance()))).startsWith("UNIMPLEMENTED");
    }
}
