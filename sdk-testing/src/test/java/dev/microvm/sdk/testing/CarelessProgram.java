package dev.microvm.sdk.testing;

import static dev.microvm.sdk.testing.Labs.HOST_A;
import static dev.microvm.sdk.testing.Labs.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.flintlock.CloudInit;
import dev.microvm.sdk.flintlock.Command;
import dev.microvm.sdk.flintlock.FlintlockClient;
import dev.microvm.sdk.flintlock.FlintlockFleet;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.blueprint.Host;
import dev.microvm.sdk.model.error.UnauthenticatedException;
import dev.microvm.sdk.model.host.HostAccess;
import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.testing.apiserver.Fault;
import dev.microvm.sdk.testing.flintlock.FakeFlintlock;

/** Uses every part of the SDK with secrets and amid faults, and closes nothing. */
final class CarelessProgram {
    static final String SECRET = "hunter2hunter2";

    static final String DONE = "The program has reached its end";

    private CarelessProgram() {}

    public static void main(String[] args) {
        FakeEnvironment fake = FakeEnvironment.start();
        MicrovmClient client = MicrovmClient.builder()
                .server(fake.apiServer().url())
                .token(SECRET)
                .build();
        client.resources(ResourceTypes.SECRET).cache().subscribe(event -> {
            throw new IllegalStateException("the listener fails on " + event);
        });

        fake.hosts().host(HOST_A).requireToken(SECRET);
        fake.apiServer().faults().add(Fault.status(503).onKind("Secret").onVerb("patch"));
        ClusterHandle cluster = client.clusters()
                .apply(Labs.SMALL.withHosts(
                        Host.of(HostAccess.ofPlaintext(HOST_A).withToken(SECRET))));
        cluster.awaitRunning(PATIENCE);

        FakeFlintlock host =
                FakeFlintlock.start().requireToken(SECRET).listen(0).loseNextReplies(1);
        MicrovmSpec spec = CloudInit.ofUserData(SECRET)
                .applyTo(fake.hosts().microvms().get(0).spec().withAllowGuestAgent(true));
        FlintlockFleet fleet = FlintlockFleet.create(FlintlockClient::connect);
        fleet.addHost(host.access());
        assertThat(fleet.onEach(each -> each.exec(each.create(spec).uid(), Command.of("echo", SECRET)))
                        .failures())
                .isEmpty();
        assertThatThrownBy(FlintlockClient.connect(host.access().withToken(SECRET + "!"))::list)
                .isInstanceOf(UnauthenticatedException.class);
        System.out.println(DONE);
    }
}
