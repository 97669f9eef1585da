package dev.microvm.sdk.testing.client;

import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.blueprint.Host;
import dev.microvm.sdk.model.blueprint.WorkerPool;
import dev.microvm.sdk.model.host.HostAccess;
import dev.microvm.sdk.testing.Labs;
import java.util.Optional;
import java.util.stream.Stream;

/** Variations on the shared clusters. */
final class Blueprints {
    /** One control-plane machine and two workers, in whichever namespace the client has. */
    static final ClusterBlueprint LAB = Labs.FULL
            .withControlPlaneReplicas(1)
            .withWorkerPools(WorkerPool.of("general", 2))
            .withNamespace(Optional.empty());

    private Blueprints() {}

    /** Returns the blueprint on these hosts, each with the token of its own name and this suffix. */
    static ClusterBlueprint withTokens(ClusterBlueprint blueprint, String suffix, String... hosts) {
        return blueprint.withHosts(Stream.of(hosts)
                .map(host ->
                        Host.of(HostAccess.ofPlaintext(host + ".example:9090").withToken(host + suffix)))
                .toList());
    }
}
