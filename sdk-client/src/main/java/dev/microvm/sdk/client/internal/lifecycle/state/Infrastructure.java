package dev.microvm.sdk.client.internal.lifecycle.state;

import dev.microvm.sdk.model.infra.v1alpha1.MicrovmCluster;
import dev.microvm.sdk.model.infra.v1alpha1.MicrovmClusterSpec;
import dev.microvm.sdk.model.infra.v1alpha1.Placement;
import dev.microvm.sdk.model.infra.v1alpha1.StaticPool;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** A MicrovmCluster, read through its generated model. */
public record Infrastructure(CapiObject object) {
    public static String[] tokenSecretPath() {
        return new String[] {"spec", "placement", "staticPool", "basicAuthSecret"};
    }

    private MicrovmClusterSpec spec() {
        return MicrovmCluster.TYPE.fromTree(object.tree()).spec();
    }

    /** Returns each host's endpoint, with whether it takes control-plane machines. */
    public Map<String, Boolean> hosts() {
        Map<String, Boolean> hosts = new LinkedHashMap<>();
        pool().ifPresent(pool -> pool.hosts()
                .forEach(host -> hosts.put(
                        host.endpoint().orElse(""), host.controlplaneAllowed().orElse(true))));
        return hosts;
    }

    /** Returns the name of the Secret with the hosts' tokens, or an empty string. */
    public String tokenSecret() {
        return pool().flatMap(StaticPool::basicAuthSecret).orElse("");
    }

    /** Returns the name of the Secret with the TLS identity, or an empty string. */
    public String tlsSecret() {
        return spec().tlsSecretRef().orElse("");
    }

    /** Returns each user and SSH key that may log in. */
    public Set<List<String>> logins() {
        return spec().sshPublicKeys().stream()
                .flatMap(user -> user.authorizedKeys().stream()
                        .map(key -> List.of(user.user().orElse(""), key)))
                .collect(Collectors.toSet());
    }

    private Optional<StaticPool> pool() {
        return spec().placement().flatMap(Placement::staticPool);
    }
}
