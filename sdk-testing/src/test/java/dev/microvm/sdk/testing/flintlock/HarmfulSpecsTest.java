package dev.microvm.sdk.testing.flintlock;

import static dev.microvm.sdk.testing.flintlock.Specs.IMAGE;
import static dev.microvm.sdk.testing.flintlock.Specs.NIC;
import static dev.microvm.sdk.testing.flintlock.Specs.SPEC;
import static dev.microvm.sdk.testing.flintlock.Specs.failureOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.microvm.sdk.flintlock.FlintlockClient;
import dev.microvm.sdk.flintlock.Microvm;
import dev.microvm.sdk.flintlock.MicrovmState;
import dev.microvm.sdk.flintlock.internal.proto.ApiProto;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.Violation;
import dev.microvm.sdk.model.error.WaitTimeoutException;
import dev.microvm.sdk.model.host.DeviceType;
import dev.microvm.sdk.model.host.InitrdSpec;
import dev.microvm.sdk.model.host.InterfaceSpec;
import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.host.VmProvider;
import dev.microvm.sdk.model.host.VolumeSpec;
import dev.microvm.sdk.model.internal.flintlock.GuestData;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.ClientInterceptors;
import io.grpc.ForwardingClientCall;
import io.grpc.MethodDescriptor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What comes of each harmful spec when a bare stub sends it, and what the client does in its place. */
class HarmfulSpecsTest extends BareStubFixture {
    private static final MicrovmSpec FIRECRACKER = SPEC.withProvider(VmProvider.FIRECRACKER);
    private static final MicrovmSpec CLOUD = SPEC.withProvider(VmProvider.CLOUD_HYPERVISOR);
    private static final MicrovmSpec MOUNTING =
            SPEC.withAdditionalVolumes(VolumeSpec.ofImage("data", IMAGE).withMountPoint("/data"));

    @AutoClose
    private final FlintlockClient client = host.client();

    private void assertRefused(MicrovmSpec spec, String rule) {
        assertThat(((InvalidException) failureOf(() -> client.create(spec))).violations())
                .extracting(Violation::code)
                .containsExactly(rule);
        assertThat(host.microvms()).isEmpty();
    }

    private void assertAlarm(String harm) {
        assertThatThrownBy(hosts::reset).isInstanceOf(AssertionError.class).hasMessageContaining(harm);
    }

    private static MicrovmSpec withUserData(int bytes) {
        return FIRECRACKER.withMetadata(Map.of("user-data", GuestData.encode("x".repeat(bytes))));
    }

    static List<Arguments> undeletable() {
        return List.of(
                arguments("name-backslash", SPEC.withId("CORP\\bob"), "spin for ever", 0),
                arguments("name-length", SPEC.withId("x".repeat(256)), "too long", 11));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("undeletable")
    void aNameThatTheHostCannotStoreIsNeverSent(String rule, MicrovmSpec spec, String harm, int retries) {
        assertRefused(spec, rule);

        String uid = create(spec);
        assertThat(client.get(uid).status().retries()).isEqualTo(retries);
        delete(uid);
        assertThat(client.get(uid).state()).isEqualTo(MicrovmState.DELETING);
        assertAlarm(harm);
    }

    @Test
    void mountsThatStopTheWorkerAreNeverSent() {
        MicrovmSpec spec = MOUNTING.withMetadata(Map.of("vendor-data", GuestData.encode("mounts: [[vdb, /other]]")));
        assertRefused(spec, "vendor-data-mounts");

        create(spec);
        create(SPEC);
        assertThat(host.microvms()).extracting(Microvm::state).containsOnly(MicrovmState.PENDING);
        assertAlarm("only worker");
    }

    static List<Arguments> fatal() {
        return List.of(
                arguments("firecracker-metadata", withUserData(51_200)),
                arguments(
                        "firecracker-cmdline",
                        FIRECRACKER.withKernel(SPEC.kernel().withCmdline(Map.of("x", "y".repeat(2000))))),
                arguments("firecracker-mac", FIRECRACKER.withNetworkInterfaces(NIC.withGuestMac("aa:ff:00:00:00:01"))),
                arguments("firecracker-eth0", FIRECRACKER.withNetworkInterfaces(InterfaceSpec.tap("eth0"))),
                arguments("firecracker-vcpu-limit", FIRECRACKER.withVcpu(34)),
                arguments("kernel-path", SPEC.withKernel(SPEC.kernel().withFilename("../vmlinux"))),
                arguments("initrd-filename", SPEC.withInitrd(InitrdSpec.of(IMAGE, ""))),
                arguments(
                        "root-volume-source",
                        SPEC.withRootVolume(VolumeSpec.builder().id("root").build())));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("fatal")
    void aSpecOnWhichTheHypervisorExitsIsNeverSent(String rule, MicrovmSpec spec) {
        host.actAsOldRelease();
        assertRefused(spec, rule);

        assertDead(create(spec));
    }

    private void assertDead(String uid) {
        assertThat(client.get(uid).state()).isEqualTo(MicrovmState.CREATED);
        assertThat(host.hasWorkingGuest(uid)).isFalse();
    }

    @Test
    void theClientsOwnMarkCountsAsMetadata() {
        MicrovmSpec full = withUserData(51_117);
        assertRefused(full, "firecracker-metadata");

        assertThat(host.hasWorkingGuest(create(full))).isTrue();
    }

    @Test
    void whatDependsOnTheHostIsSentAndHasNoGuestHere() {
        String agent = client.create(SPEC.withId("x".repeat(40))).uid();
        assertThat(host.hasWorkingGuest(agent)).isTrue();
        String disks = client.create(FIRECRACKER.withAdditionalVolumes(IntStream.range(0, 16)
                        .mapToObj(i -> VolumeSpec.ofImage("d" + i, IMAGE))
                        .toList()))
                .uid();
        assertDead(disks);
        assertThat(failureOf(() -> client.awaitGuestAgent(disks, Duration.ZERO)))
                .isInstanceOf(WaitTimeoutException.class);
        assertDead(client.create(CLOUD.withId("x".repeat(35))).uid());

        host.actAsOldRelease();
        assertDead(client.create(SPEC.withId("x".repeat(40))).uid());
    }

    @Test
    void guestsWithoutAMacAddressWorkOnlyThroughTheClient() {
        List<String> viaClient = Stream.of(SPEC, SPEC, CLOUD)
                .map(spec -> client.create(spec).uid())
                .toList();
        String first = create(SPEC);
        assertThat(host.hasWorkingGuest(first)).isTrue();

        assertDead(create(SPEC));
        assertDead(first);
        assertDead(create(CLOUD));
        assertThat(viaClient).allMatch(host::hasWorkingGuest);
    }

    @Test
    void everyAttemptOfOneCreateHasTheSameMacAddresses() {
        List<ApiProto.CreateMicroVMRequest> requests = new ArrayList<>();
        ClientInterceptor recorder = new ClientInterceptor() {
            @Override
            public <Q, R> ClientCall<Q, R> interceptCall(
                    MethodDescriptor<Q, R> method, CallOptions options, Channel next) {
                return new ForwardingClientCall.SimpleForwardingClientCall<>(next.newCall(method, options)) {
                    @Override
                    public void sendMessage(Q message) {
                        if (message instanceof ApiProto.CreateMicroVMRequest request) {
                            requests.add(request);
                        }
                        super.sendMessage(message);
                    }
                };
            }
        };
        host.failNextCall("UNAVAILABLE", "connection reset");

        try (FlintlockClient recorded = host.clientBuilder(host.access())
                .channel(ClientInterceptors.intercept(channel, recorder))
                .build()) {
            Microvm created = recorded.create(SPEC);
            assertThat(recorded.ensure(SPEC).spec()).isEqualTo(created.spec());
        }
        assertThat(requests).hasSize(2).containsOnly(requests.get(0));
        assertThat(requests.get(0).getMicrovm().getInterfaces(0).getGuestMac()).isNotEmpty();
    }

    @Test
    void aSpecThatWasReadBackCanBeSentAgain() {
        Microvm first = client.get(client.create(MOUNTING).uid());
        client.delete(first.uid());
        String bare = create(first.spec());
        assertDead(bare);

        Microvm again = client.get(client.create(first.spec()).uid());
        assertThat(again.spec()).isEqualTo(first.spec());
        assertThat(host.hasWorkingGuest(again.uid())).isTrue();
        assertThat(client.create(first.spec().withProvider(VmProvider.CLOUD_HYPERVISOR))
                        .spec()
                        .networkInterfaces())
                .extracting(InterfaceSpec::deviceId)
                .containsExactly("eth1");
    }

    @Test
    void whatAHostLacksFailsAMicrovmOrLeavesItDead() {
        host.removeBridge("br1").removeParentInterface().removeFile(IMAGE, "initrd");

        create(SPEC.withNetworkInterfaces(NIC.withBridge("br1")));
        create(CLOUD.withNetworkInterfaces(NIC.withType(DeviceType.MACVTAP)));
        assertThat(host.microvms()).extracting(Microvm::state).containsOnly(MicrovmState.FAILED);
        assertDead(create(SPEC.withInitrd(InitrdSpec.of(IMAGE, "initrd"))));
        assertThat(host.hasWorkingGuest(create(SPEC.withNetworkInterfaces(NIC.withBridge("br2")))))
                .isTrue();
        host.removeFile(SPEC.kernel().image(), SPEC.kernel().filename());
        assertDead(client.create(SPEC).uid());
    }
}
