package dev.microvm.sdk.testing.flintlock;

import static dev.microvm.sdk.testing.Labs.PATIENCE;
import static dev.microvm.sdk.testing.flintlock.Specs.IMAGE;
import static dev.microvm.sdk.testing.flintlock.Specs.NIC;
import static dev.microvm.sdk.testing.flintlock.Specs.SPEC;
import static dev.microvm.sdk.testing.flintlock.Specs.UNKNOWN_UID;
import static dev.microvm.sdk.testing.flintlock.Specs.document;
import static dev.microvm.sdk.testing.flintlock.Specs.failureOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.tuple;

import dev.microvm.sdk.flintlock.CloudInit;
import dev.microvm.sdk.flintlock.Command;
import dev.microvm.sdk.flintlock.CommandResult;
import dev.microvm.sdk.flintlock.FlintlockClient;
import dev.microvm.sdk.flintlock.Microvm;
import dev.microvm.sdk.flintlock.MicrovmState;
import dev.microvm.sdk.flintlock.ServerInfo;
import dev.microvm.sdk.model.call.Call;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.error.UnauthenticatedException;
import dev.microvm.sdk.model.error.UnavailableException;
import dev.microvm.sdk.model.error.Violation;
import dev.microvm.sdk.model.host.CpuConfig;
import dev.microvm.sdk.model.host.DeviceType;
import dev.microvm.sdk.model.host.InterfaceSpec;
import dev.microvm.sdk.model.host.KernelSpec;
import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.host.VmProvider;
import dev.microvm.sdk.model.host.VolumeSpec;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.model.internal.flintlock.GuestData;
import io.grpc.Context;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FlintlockClientTest {
    private final List<Call> calls = new CopyOnWriteArrayList<>();

    @AutoClose
    private final FakeFlintlock host = FakeFlintlock.start();

    @AutoClose
    private final FlintlockClient client =
            host.clientBuilder(host.access()).callListener(calls::add).build();

    @Test
    void aMicrovmIsCreatedReadAndDeleted() {
        Instant before = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        Microvm pending =
                client.create(SPEC.withLabels(Map.of("job", "17")).withNetworkInterfaces(NIC.withBridge("br1")));
        Microvm created = client.awaitCreated(pending.uid(), PATIENCE);

        assertThat(pending.state()).isEqualTo(MicrovmState.PENDING);
        assertThat(created.version()).isEqualTo(2);
        assertThat(created.createdAt().orElseThrow()).isBetween(before, Instant.now());
        assertThat(created.spec().labels()).isEmpty();
        assertThat(created.spec().networkInterfaces())
                .extracting(InterfaceSpec::deviceId, InterfaceSpec::bridge)
                .containsExactly(tuple("eth0", Optional.empty()), tuple("eth1", Optional.empty()));
        assertThat(created.spec().metadata()).containsOnlyKeys("meta-data");
        assertThat(Yaml.readTree(document(created, "meta-data"))).isEqualTo(Map.of("instance_id", created.uid()));
        assertThat(created.status().volumes().get("root").blockDevice()).isTrue();
        assertThat(created.status().networkInterfaces().get("eth1").name()).matches("fltap[0-9a-f]{7}");
        assertThat(created.status().vsockPath().orElseThrow()).endsWith("guest-agent.vsock");
        assertThat(host.microvms()).containsExactly(created);

        assertThat(client.delete(created.uid())).isTrue();
        assertThat(client.delete(created.uid())).isFalse();
        assertThat(client.find(created.uid())).isEmpty();
        assertThat(failureOf(() -> client.get(created.uid())))
                .isInstanceOf(NotFoundException.class)
                .hasMessageContaining(created.uid());
    }

    @Test
    void theHostAddsMountsAndNetworkConfigWhenItStartsAMicrovm() {
        MicrovmSpec spec = SPEC.withProvider(VmProvider.CLOUD_HYPERVISOR)
                .withAdditionalVolumes(
                        VolumeSpec.ofImage("a", IMAGE),
                        VolumeSpec.ofImage("b", IMAGE).withMountPoint("/b"))
                .withMetadata(Map.of("vendor-data", GuestData.encode("#cloud-config\nhostname: vm\npackages: [jq]\n")));

        Microvm vm = client.get(client.create(spec).uid());

        assertThat(Yaml.readTree(document(vm, "vendor-data")).without("mount_default_fields"))
                .isEqualTo(Map.of("hostname", "vm", "mounts", List.of(List.of("vdc", "/b"))));
        assertThat(document(vm, "network-config")).contains("eth1").doesNotContain("eth0");
    }

    @Test
    void listsAreFilteredAndOldestFirst() {
        List<String> uids = Stream.of(SPEC, SPEC.withId("other"), SPEC, SPEC.withNamespace("prod"))
                .map(client::create)
                .map(Microvm::uid)
                .toList();

        assertThat(client.list()).extracting(Microvm::uid).isEqualTo(uids);
        assertThat(client.list("ci")).extracting(Microvm::uid).isEqualTo(uids.subList(0, 3));
        assertThat(client.listNamed("ci", "vm")).extracting(Microvm::uid).containsExactly(uids.get(0), uids.get(2));
        assertThat(client.stream("ci").map(Microvm::uid)).hasSameElementsAs(uids.subList(0, 3));
        assertThat(client.stream("none")).isEmpty();
        assertThatIllegalArgumentException().isThrownBy(() -> client.list(""));
    }

    @Test
    void aStreamIsRetriedUntilItsFirstMicrovmAndCanBeLeftEarly() {
        IntStream.range(0, 20).forEach(i -> client.create(SPEC));
        calls.clear();
        host.loseNextReplies(2);

        try (Stream<Microvm> vms = client.stream("ci")) {
            assertThat(vms.limit(2).toList()).hasSize(2);
        }
        assertThat(calls).extracting(Call::succeeded).containsExactly(false, false, true);
    }

    @Test
    void specsThatHarmAHostOrCannotWorkAreNeverSent() {
        MicrovmSpec spec = SPEC.withId("a/b")
                .withKernel(KernelSpec.of("", "").withAddNetworkConfig(false))
                .withRootVolume(VolumeSpec.ofImage("root", "ubuntu"));

        for (Runnable call : List.<Runnable>of(() -> client.create(spec), () -> client.ensure(spec))) {
            assertThat(((InvalidException) failureOf(call)).violations())
                    .extracting(Violation::field)
                    .containsExactly("id", "kernel", "rootVolume.image");
        }
        assertThat(calls).isEmpty();
    }

    @Test
    void whatDependsOnTheHostIsLeftToItAndReportedUnderOurFieldNames() {
        MicrovmSpec macvtap = SPEC.withNetworkInterfaces(NIC.withType(DeviceType.MACVTAP));

        assertThat(((InvalidException) failureOf(() -> client.create(macvtap))).violations())
                .extracting(Violation::field)
                .containsExactly("networkInterfaces[0].type");
        host.defaultProvider(VmProvider.CLOUD_HYPERVISOR);
        assertThat(host.hasWorkingGuest(client.create(macvtap).uid())).isTrue();
        host.disableProvider(VmProvider.CLOUD_HYPERVISOR);
        assertThat(((InvalidException) failureOf(() -> client.create(SPEC))).violations())
                .extracting(Violation::field)
                .containsExactly("provider");
    }

    @Test
    void aBrokenGuestIsStillReportedAsCreated() {
        String uid = client.create(SPEC.withNetworkInterfaces(InterfaceSpec.tap("eth0")))
                .uid();

        assertThat(client.get(uid).state()).isEqualTo(MicrovmState.CREATED);
        assertThat(host.hasWorkingGuest(uid)).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "NOT_FOUND,gone,NotFound",
        "UNKNOWN,getting microvm: microvm spec //01 not found,NotFound",
        "UNKNOWN,getting microvm: bucket not found,Unknown",
        "UNKNOWN,could not extract token from request header: x,Unauthenticated",
        "UNAUTHENTICATED,who,Unauthenticated",
        "PERMISSION_DENIED,no,Forbidden",
        "INVALID_ARGUMENT,invalid request,Invalid",
        "ALREADY_EXISTS,twice,AlreadyExists",
        "UNIMPLEMENTED,what,Unsupported",
        "INTERNAL,broken,Unknown"
    })
    void failuresAreTypedByCodeOrByText(String code, String text, String reason) {
        host.failNextCall(code, text);

        assertThat(failureOf(() -> client.get(UNKNOWN_UID)).reason()).isEqualTo(Reason.of(reason));
        assertThat(calls).hasSize(1);
    }

    @Test
    void aCallThatRacesWithADeletionIsRetried() {
        String uid = client.create(SPEC).uid();
        for (Runnable call : List.<Runnable>of(
                () -> assertThat(client.get(uid).uid()).isEqualTo(uid),
                () -> assertThat(client.list()).hasSize(1),
                () -> assertThat(client.stream("ci")).hasSize(1),
                () -> assertThat(client.ensure(SPEC).uid()).isEqualTo(uid),
                () -> client.awaitCreated(uid, PATIENCE),
                () -> client.deleteAndWait(uid, PATIENCE))) {
            calls.clear();
            host.failNextCall("UNKNOWN", "reading content sha256:00: failed reading from content store");
            call.run();
            assertThat(calls.get(0).failure()).contains(Reason.UNAVAILABLE);
        }
        assertThat(host.microvms()).isEmpty();
    }

    @Test
    void aVeryOldHostsFieldRulesAreReadToo() {
        host.failNextCall(
                "INVALID_ARGUMENT",
                "an error occurred when attempting to validate the request: validation failures found: "
                        + "Key: 'MicroVM.Spec.MemoryInMb' Error:Field validation for 'MemoryInMb' failed on the 'gte' tag");

        assertThat(((InvalidException) failureOf(() -> client.create(SPEC))).violations())
                .extracting(Violation::field)
                .containsExactly("memoryMb");
    }

    @Test
    void secretsStayOutOfValuesAndExceptions() {
        MicrovmSpec spec = CloudInit.ofUserData("hunter2").applyTo(SPEC);
        host.failNextCall(
                "UNKNOWN",
                "creating microvm: adding instance data: unmarshalling exists instance metadata: cannot unmarshal `hunter2`");

        StringWriter seen = new StringWriter();
        failureOf(() -> client.create(spec)).printStackTrace(new PrintWriter(seen));
        Microvm vm = client.create(spec);
        host.requireToken("other");
        try (FlintlockClient wrong =
                host.clientBuilder(host.access().withToken("hunter2\n")).build()) {
            MicrovmException refused = failureOf(wrong::list);
            assertThat(refused)
                    .isInstanceOf(UnauthenticatedException.class)
                    .hasMessageContainingAll("refused the token", "white space");
            refused.printStackTrace(new PrintWriter(seen));
            seen.write(List.of(vm, wrong, calls, Command.of("login", "hunter2"), CommandResult.of(0, "hunter2"))
                    .toString());
        }
        assertThat(seen.toString())
                .doesNotContain("hunter2", GuestData.encode("hunter2").substring(0, 8));
        assertThat(failureOf(client::list)).hasMessageContaining("none was given");
    }

    @Test
    void readsAreRetriedUpToTheBoundAndEachAttemptIsReported() {
        host.loseNextReplies(7);

        assertThat(failureOf(client::list)).isInstanceOf(UnavailableException.class);
        assertThat(client.list("ci")).isEmpty();
        assertThat(calls).extracting(Call::attempt).containsExactly(1, 2, 3, 4, 5, 1, 2, 3);
        assertThat(calls.get(6).failure()).contains(Reason.UNAVAILABLE);
        assertThat(calls.get(7).withDuration(Duration.ZERO))
                .isEqualTo(Call.builder()
                        .server("flintlock.test:9090")
                        .verb("list")
                        .kind("Microvm")
                        .target("ci")
                        .attempt(3)
                        .duration(Duration.ZERO)
                        .build());
    }

    @Test
    void aDeleteWhoseReplyWasLostStillCountsAsDone() {
        String uid = client.create(SPEC).uid();
        host.loseNextReplies(1);

        assertThat(client.delete(uid)).isTrue();
    }

    @Test
    void aListenerThatThrowsChangesNothing() {
        try (FlintlockClient noisy = host.clientBuilder(host.access())
                .callListener(call -> {
                    throw new IllegalStateException("broken metrics");
                })
                .build()) {
            assertThat(noisy.create(SPEC).spec().id()).isEqualTo("vm");
        }
    }

    @Test
    void aHostThatNeverAnswersCostsTheDeadlineAndHonoursAnInterrupt() {
        host.stall();
        try (FlintlockClient hasty =
                host.clientBuilder(host.access()).timeout(Duration.ofMillis(50)).build()) {
            assertThat(failureOf(hasty::list))
                    .isInstanceOf(UnavailableException.class)
                    .hasMessageContaining("no answer within 50ms");
        }
        Thread.currentThread().interrupt();
        assertThat(failureOf(client::list).reason()).isEqualTo(Reason.INTERRUPTED);
        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void aHostDescribesItselfAndItsServices() {
        ServerInfo info = client.serverInfo();
        host.disableGuestServices();

        assertThat(info)
                .extracting(
                        ServerInfo::buildDate, ServerInfo::commit, ServerInfo::execAddress, ServerInfo::sshProxyEnabled)
                .containsExactly("undefined", "fake", Optional.of(host.endpoint()), true);
        assertThat(info.uptime()).isPositive();
        assertThat(client.serverInfo())
                .extracting(ServerInfo::execEnabled, ServerInfo::execAddress, ServerInfo::sshProxyEnabled)
                .containsExactly(false, Optional.empty(), false);
    }

    @Test
    void aCallIsTriedNoMoreOftenThanAllowed() {
        host.loseNextReplies(2);

        try (FlintlockClient twice = host.clientBuilder(host.access())
                .maxAttempts(2)
                .callListener(calls::add)
                .build()) {
            assertThat(failureOf(twice::list).reason()).isEqualTo(Reason.UNAVAILABLE);
        }

        assertThat(calls).extracting(Call::attempt).containsExactly(1, 2);
    }

    @Test
    void anOldHostSaysWhatItLacks() {
        assertThat(client.serverInfo())
                .extracting(ServerInfo::version, ServerInfo::execEnabled, ServerInfo::sshProxyAddress)
                .containsExactly("v0.16.0", true, Optional.of(host.endpoint()));
        host.actAsOldRelease();
        Microvm vm = client.create(
                SPEC.withCpuConfig(CpuConfig.builder().addFeaturesToEnable("1").build())
                        .withAdditionalVolumes(VolumeSpec.ofImage("a", IMAGE).withMountPoint("/a")));

        assertThat(vm.spec().cpuConfig()).isEmpty();
        assertThat(vm.spec().additionalVolumes().get(0).mountPoint()).isEmpty();
        assertThat(failureOf(client::serverInfo).reason()).isEqualTo(Reason.UNSUPPORTED);
        assertThat(failureOf(() -> client.awaitGuestAgent(vm.uid(), PATIENCE)))
                .hasMessageContaining("--enable-exec-api");
    }

    @Test
    void aServiceWhoseOwnRequestWasCancelledCanStillCleanUp() {
        String uid = client.create(SPEC).uid();
        try (Context.CancellableContext request = Context.current().withCancellation()) {
            request.cancel(null);

            request.run(() -> assertThat(client.delete(uid)).isTrue());
        }
    }

    @Test
    void aClosedClientRefusesCalls() {
        client.close();

        assertThatIllegalStateException().isThrownBy(client::list).withMessageContaining("closed");
    }
}
