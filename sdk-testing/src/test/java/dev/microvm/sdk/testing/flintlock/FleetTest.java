package dev.microvm.sdk.testing.flintlock;

import static dev.microvm.sdk.testing.Labs.PATIENCE;
import static dev.microvm.sdk.testing.flintlock.Specs.NIC;
import static dev.microvm.sdk.testing.flintlock.Specs.SPEC;
import static dev.microvm.sdk.testing.flintlock.Specs.UNKNOWN_UID;
import static dev.microvm.sdk.testing.flintlock.Specs.failureOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.microvm.sdk.flintlock.CloudInit;
import dev.microvm.sdk.flintlock.Drift;
import dev.microvm.sdk.flintlock.FleetResult;
import dev.microvm.sdk.flintlock.FlintlockClient;
import dev.microvm.sdk.flintlock.FlintlockFleet;
import dev.microvm.sdk.flintlock.Microvm;
import dev.microvm.sdk.flintlock.ServerInfo;
import dev.microvm.sdk.model.call.Call;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.error.UnauthenticatedException;
import dev.microvm.sdk.model.error.UnavailableException;
import dev.microvm.sdk.model.host.DeviceType;
import dev.microvm.sdk.model.host.HostAccess;
import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.host.VmProvider;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Phaser;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FleetTest {
    private static final String A = "a.example:9090";
    private static final String B = "b.example:9090";
    private static final String C = "c.example:9090";

    @AutoClose
    private final FakeHosts hosts = FakeHosts.create();

    @AutoClose
    private final FlintlockFleet fleet = FlintlockFleet.create(hosts.connector());

    @BeforeEach
    void addThreeHosts() {
        fleet.setHosts(Stream.of(C, A, B).map(HostAccess::ofPlaintext).toList());
    }

    @Test
    void hostsComeAndGoAndThoseThatStayKeepTheirClients() {
        FlintlockClient a = fleet.client(A);
        FlintlockClient b = fleet.client(B);
        FlintlockClient c = fleet.client(C);

        fleet.addHost(HostAccess.ofPlaintext(B).withToken("new"));
        assertThat(List.of(fleet.removeHost(C), fleet.removeHost(C))).containsExactly(true, false);
        assertThat(failureOf(() -> fleet.setHosts(List.of(HostAccess.ofPlaintext("no-port"))))
                        .reason())
                .isEqualTo(Reason.CONFIGURATION);

        assertThat(fleet.endpoints()).containsExactly(A, B);
        assertThat(fleet.client(A)).isSameAs(a);
        assertThat(fleet.client(B)).isSameAs(b);
        assertThatIllegalStateException().isThrownBy(c::list);
        assertThat(failureOf(() -> fleet.client(C))).isInstanceOf(NotFoundException.class);
        fleet.close();
        assertThatIllegalStateException().isThrownBy(a::list);
    }

    @Test
    void everyHostIsCalledAtOnce() {
        Phaser together = new Phaser(3);

        assertThat(fleet.onEach(client -> together.arriveAndAwaitAdvance()).results())
                .containsOnlyKeys(A, B, C);
    }

    @Test
    void aProbeTellsOldHostsFromThoseThatRefuseTheToken() {
        hosts.host(B).actAsOldRelease();
        hosts.host(C).actAsOldRelease().requireToken("secret");

        FleetResult<Optional<ServerInfo>> probed = fleet.probe();

        assertThat(probed.results().get(A)).isPresent();
        assertThat(probed.results().get(B)).isEmpty();
        assertThat(probed.failures().get(C)).isInstanceOf(UnauthenticatedException.class);
    }

    @Test
    void aSilentHostIsReportedBesideTheOthersAfterOneAttempt() {
        List<Call> calls = new CopyOnWriteArrayList<>();
        hosts.host(B).stall();
        try (FlintlockFleet hasty = FlintlockFleet.create(access -> FlintlockClient.builder()
                .channel(hosts.channel(access))
                .timeout(access.endpoint().equals(B) ? Duration.ofMillis(100) : PATIENCE)
                .callListener(calls::add)
                .build())) {
            hasty.setHosts(List.of(HostAccess.ofPlaintext(A), HostAccess.ofPlaintext(B)));

            FleetResult<List<Microvm>> listed = hasty.list();

            assertThat(listed.results()).containsOnlyKeys(A);
            assertThat(listed.failures().get(B)).isInstanceOf(UnavailableException.class);
            assertThat(calls).hasSize(2);
        }
    }

    @Test
    void aListFarPastFourMegabytesArrivesOverASocket() {
        MicrovmSpec heavy = CloudInit.ofUserData("x".repeat(750_000)).applyTo(SPEC);
        IntStream.range(0, 24).forEach(i -> fleet.client(A).create(heavy));
        HostAccess access = hosts.host(A).listen(0).access();

        try (FlintlockFleet real = FlintlockFleet.create(FlintlockClient::connect);
                FlintlockClient frugal = FlintlockClient.builder()
                        .access(access)
                        .maxReplyBytes(4 << 20)
                        .build()) {
            real.addHost(access);

            assertThat(real.list("ci").results().get(access.endpoint())).hasSize(24);
            assertThat(failureOf(frugal::list)).hasMessageContaining("exceeds maximum size");
            assertThat(frugal.stream("ci").count()).isEqualTo(24);
        }
    }

    @Test
    void driftTellsOrphanedMissingAndUnverifiedApart() {
        String kept = fleet.client(A).create(SPEC).uid();
        String aliased =
                "microvm://10.0.0.2:9090/" + fleet.client(B).create(SPEC).uid();
        String orphan = fleet.client(B).create(SPEC).uid();
        fleet.client(B).create(SPEC.withNamespace("other"));
        String goneFromA = "microvm://" + A + "/" + UNKNOWN_UID;
        String goneFromC = "microvm://" + C + "/" + UNKNOWN_UID;
        List<String> expected = List.of(kept, aliased, goneFromA, goneFromC, UNKNOWN_UID);

        assertThat(fleet.drift("ci", List.of(kept, aliased, orphan)).inSync()).isTrue();
        assertThat(fleet.drift("ci", expected).missing()).containsExactly(goneFromA, goneFromC, UNKNOWN_UID);
        hosts.host(C).takeDown();
        Drift drift = fleet.drift("ci", expected);

        assertThat(drift.orphaned()).isEqualTo(Map.of(B, List.of(fleet.client(B).get(orphan))));
        assertThat(drift.missing()).containsExactly(goneFromA);
        assertThat(drift.unverified()).containsExactly(goneFromC, UNKNOWN_UID);
        assertThat(drift.failures()).containsOnlyKeys(C);
        assertThatIllegalArgumentException().isThrownBy(() -> fleet.drift("ci", List.of(A + "/" + kept)));
        assertThatIllegalArgumentException().isThrownBy(() -> fleet.drift("ci", List.of(SPEC.id())));
    }

    @Test
    void fakeHostsTellOfEachChangeAndStartAfreshOnReset() {
        List<String> changes = new ArrayList<>();
        hosts.onChange((host, vm) -> changes.add(host.endpoint() + " " + vm.state()))
                .defaultProvider(VmProvider.CLOUD_HYPERVISOR);
        FlintlockClient client = fleet.client(A);
        MicrovmSpec macvtap = SPEC.withNetworkInterfaces(NIC.withType(DeviceType.MACVTAP));

        client.delete(client.create(macvtap).uid());
        client.create(SPEC);
        hosts.reset();

        assertThat(changes)
                .startsWith(A + " pending", A + " created", A + " deleting", A + " deleting")
                .hasSize(6);
        assertThat(client.list()).isEmpty();
        assertThat(failureOf(() -> client.create(macvtap))).isInstanceOf(InvalidException.class);
    }

    @Test
    void oneClientCertificateServesEveryFakeHost() {
        HostAccess access = hosts.host(A).requireClientCertificate().access();
        hosts.host(B).requireClientCertificate();
        fleet.setHosts(List.of(access, access.withEndpoint(B)));

        assertThat(fleet.probe().results()).containsOnlyKeys(A, B);
    }
}
