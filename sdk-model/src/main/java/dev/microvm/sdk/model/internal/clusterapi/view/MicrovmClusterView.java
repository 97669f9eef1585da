package dev.microvm.sdk.model.internal.clusterapi.view;

import dev.microvm.sdk.model.infra.v1alpha1.MicrovmClusterSpec;
import dev.microvm.sdk.model.infra.v1alpha1.Placement;
import dev.microvm.sdk.model.infra.v1alpha1.StaticPool;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** A MicrovmCluster, read through its generated model. */
public record MicrovmClusterView(CapiObject object) {

    public MicrovmClusterSpec spec() {
        return MicrovmClusterSpec.fromTree(object.tree().tree("spec"));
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

    /** Returns the proxy's URL if a proxy is configured. The string is empty if that proxy has no endpoint. */
    public Optional<String> proxy() {
        return spec().microvmProxy().map(proxy -> proxy.endpoint().orElse(""));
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
