package dev.microvm.sdk.testing.flintlock;

import static dev.microvm.sdk.testing.flintlock.Specs.SPEC;
import static dev.microvm.sdk.testing.flintlock.Specs.failureOf;
import static dev.microvm.sdk.testing.flintlock.Specs.inParallel;
import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.flintlock.FlintlockClient;
import dev.microvm.sdk.flintlock.Microvm;
import dev.microvm.sdk.flintlock.internal.proto.ApiProto;
import dev.microvm.sdk.flintlock.internal.proto.MicroVMGrpc;
import dev.microvm.sdk.model.call.CallListener;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.OutcomeUnknownException;
import dev.microvm.sdk.model.error.UnavailableException;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ForwardingClientCall;
import io.grpc.MethodDescriptor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ExactlyOnceTest {
    @AutoClose
    private final FakeHosts hosts = FakeHosts.create();

    private final FakeFlintlock host = hosts.host("a.example:9090");

    @AutoClose
    private final FlintlockClient client = host.client();

    private FlintlockClient clientThatOnEachCall(CallListener listener) {
        return host.clientBuilder(host.access()).callListener(listener).build();
    }

    @Test
    void aThousandCreatesWithAThirdOfTheRepliesLostMakeAThousandMicrovms() {
        host.listen(0).loseRepliesAtRandom(1 / 3.0, 5);
        AtomicInteger lost = new AtomicInteger();
        List<Microvm> created;
        try (FlintlockClient caller = clientThatOnEachCall(
                call -> lost.addAndGet(call.verb().equals("create") && !call.succeeded() ? 1 : 0))) {
            // Names repeat, so a client that went by name would claim another caller's microVM.
            created = inParallel(
                    1000, i -> caller.create(SPEC.withId("job-" + i % 100).withMemoryMb(1024 + i)));
        }

        assertThat(lost).hasValueBetween(250, 420);
        assertThat(host.microvms()).hasSize(1000);
        assertThat(created.stream().map(Microvm::uid).sorted())
                .isEqualTo(host.microvms().stream().map(Microvm::uid).sorted().toList());
        assertThat(created.stream().map(vm -> vm.spec().memoryMb() - 1024))
                .isEqualTo(IntStream.range(0, 1000).boxed().toList());
    }

    @Test
    void aLostRequestIsResentAndAnOlderMicrovmOfTheSameNameIsLeftAlone() {
        Microvm older = client.create(SPEC);
        host.failNextCall("UNAVAILABLE", "connection reset");

        Microvm own = client.create(SPEC);

        assertThat(host.microvms()).extracting(Microvm::uid).containsExactly(older.uid(), own.uid());
    }

    @Test
    void aRequestThatArrivesAfterTheSearchLeavesNoDuplicate() {
        Channel direct = hosts.channel(host.access());
        List<Object> sent = new ArrayList<>();
        Channel recording = new Channel() {
            @Override
            public String authority() {
                return direct.authority();
            }

            @Override
            public <Q, R> ClientCall<Q, R> newCall(MethodDescriptor<Q, R> method, CallOptions options) {
                return new ForwardingClientCall.SimpleForwardingClientCall<>(direct.newCall(method, options)) {
                    @Override
                    public void sendMessage(Q message) {
                        sent.add(message);
                        super.sendMessage(message);
                    }
                };
            }
        };
        CallListener deliverLate = call -> {
            if (sent.size() == 2) {
                MicroVMGrpc.newBlockingStub(direct).createMicroVM((ApiProto.CreateMicroVMRequest) sent.get(0));
            }
        };
        host.failNextCall("UNAVAILABLE", "connection reset");

        try (FlintlockClient caller = FlintlockClient.builder()
                .channel(recording)
                .callListener(deliverLate)
                .build()) {
            String uid = caller.create(SPEC).uid();

            assertThat(host.microvms()).extracting(Microvm::uid).containsExactly(uid);
            assertThat(sent).last().isInstanceOf(ApiProto.DeleteMicroVMRequest.class);
        }
    }

    @Test
    void aHostThatIsDownIsUnavailableButOneThatDiesMidCallLeavesTheOutcomeUnknown() {
        host.takeDown();
        assertThat(failureOf(() -> client.create(SPEC))).isInstanceOf(UnavailableException.class);
        assertThat(host.takenDown()).isTrue();
        host.bringUp();
        assertThat(host.takenDown()).isFalse();

        host.loseNextReplies(1);
        try (FlintlockClient caller = host.clientBuilder(host.access())
                .timeout(Duration.ofSeconds(1))
                .callListener(call -> host.takeDown())
                .build()) {
            assertThat(failureOf(() -> caller.create(SPEC)))
                    .isInstanceOf(OutcomeUnknownException.class)
                    .hasMessageContaining("ensure");
        }
        host.bringUp();
        assertThat(List.of(client.ensure(SPEC))).isEqualTo(host.microvms());
    }

    @Test
    void anErrorOfTheHostsOwnIsNotRetried() {
        host.failNextCall("UNKNOWN", "creating microvm: saving microvm spec: disk full");

        assertThat(failureOf(() -> client.create(SPEC)))
                .isExactlyInstanceOf(MicrovmException.class)
                .hasMessageContaining("disk full");
        assertThat(host.microvms()).isEmpty();
    }

    @Test
    void ensureCreatesOnlyWhatIsNotThere() {
        client.create(SPEC.withNamespace("elsewhere"));
        String uid = client.ensure(SPEC.withNamespace("")).uid();
        assertThat(client.ensure(SPEC.withNamespace("default")).uid()).isEqualTo(uid);

        host.holdDeletes();
        client.delete(uid);
        assertThat(client.ensure(SPEC.withNamespace("default")).uid()).isNotEqualTo(uid);
        assertThat(host.microvms()).hasSize(3);
    }

    @Test
    void threadsThatEnsureOneNameSendOneCreate() {
        AtomicInteger creates = new AtomicInteger();
        try (FlintlockClient shared =
                clientThatOnEachCall(call -> creates.addAndGet(call.verb().equals("create") ? 1 : 0))) {
            assertThat(Set.copyOf(inParallel(64, i -> shared.ensure(SPEC).uid())))
                    .hasSize(1);
        }
        assertThat(creates).hasValue(1);
    }

    @Test
    void ofTwoProcessesThatEnsureOneNameTheLaterYields() {
        AtomicReference<String> rivals = new AtomicReference<>();
        try (FlintlockClient overtaken = clientThatOnEachCall(
                call -> rivals.compareAndSet(null, client.ensure(SPEC).uid()))) {
            assertThat(overtaken.ensure(SPEC).uid()).isEqualTo(rivals.get());
        }
        assertThat(host.microvms()).extracting(Microvm::uid).containsExactly(rivals.get());
    }
}
