package dev.microvm.sdk.testing.client;

import static dev.microvm.sdk.testing.Eventually.eventually;
import static dev.microvm.sdk.testing.Eventually.inBackground;
import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import dev.microvm.sdk.testing.Relay;
import dev.microvm.sdk.testing.apiserver.FakeApiServer;
import dev.microvm.sdk.testing.apiserver.Fault;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The fake API server speaks HTTP/1.1. {@link RealServerClientTest} has the same for HTTP/2. */
class BrokenConnectionsTest {
    private static final Unstructured A = Unstructured.of(ResourceTypes.CONFIG_MAP, "a");

    @AutoClose
    private final FakeApiServer server = FakeApiServer.builder().tls().start();

    @AutoClose
    private final Relay relay = new Relay(server.url().getPort());

    private MicrovmClient.Builder connect() {
        return MicrovmClient.builder().kubeconfigText(relay.reroute(server.kubeconfig()));
    }

    /** Leaves several idle connections in the client's pool. */
    private void fillPool(Resources<Unstructured> maps) {
        server.faults().add(Fault.delay(Duration.ofMillis(200)).always());
        eventually(() -> {
            Stream.generate(() -> inBackground(maps::list)).limit(6).toList().forEach(CompletableFuture::join);
            assertThat(relay.open()).isGreaterThan(3);
        });
        server.faults().clear();
    }

    @Test
    void aTimeoutLeadsToANewConnection() {
        try (MicrovmClient client =
                connect().requestTimeout(Duration.ofSeconds(2)).maxAttempts(2).build()) {
            Resources<Unstructured> maps = client.resources(ResourceTypes.CONFIG_MAP);
            fillPool(maps);
            relay.silence();

            assertThat(maps.list()).isEmpty();
        }
        eventually(() -> assertThat(relay.open()).isZero());
    }

    @Test
    void aCreateIsNotSentOnAConnectionThatWasClosedWhileIdle() {
        try (MicrovmClient client = connect().maxAttempts(1).build()) {
            Resources<Unstructured> maps = client.resources(ResourceTypes.CONFIG_MAP);
            fillPool(maps);
            Deadline idle = Deadline.after(Duration.ofMillis(100));
            eventually(() -> assertThat(idle.hasPassed()).isTrue());
            relay.cut();

            assertThat(maps.create(A).name()).isEqualTo("a");
        }
    }
}
