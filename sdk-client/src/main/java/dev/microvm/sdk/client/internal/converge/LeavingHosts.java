package dev.microvm.sdk.client.internal.converge;

import dev.microvm.sdk.client.internal.snapshot.ClusterSite;
import dev.microvm.sdk.client.internal.snapshot.ClusterSnapshot;
import dev.microvm.sdk.model.internal.capi.Kind;
import dev.microvm.sdk.model.internal.host.HostSecrets;
import dev.microvm.sdk.model.internal.tree.Tree;
import java.util.List;
import java.util.function.UnaryOperator;

/** The hosts that the wanted objects no longer list and that still have machines, which nothing moves. */
record LeavingHosts(ClusterSnapshot snapshot, List<Tree> wanted) {
    private static final String[] TOKEN_SECRET = {"spec", "placement", "staticPool", "basicAuthSecret"};

    List<String> endpoints() {
        return Stage.first(Kind.MICROVM_CLUSTER, wanted).stream()
                .flatMap(infrastructure -> {
                    List<String> listed =
                            infrastructure.tree().trees("spec", "placement", "staticPool", "hosts").stream()
                                    .map(host -> host.string("endpoint"))
                                    .toList();
                    return snapshot.hostsInUse().stream().filter(host -> !listed.contains(host));
                })
                .toList();
    }

    List<String> warnings() {
        return endpoints().stream()
                .map(host -> "The host " + host + " is no longer listed but still has machines. Keep it reachable, with"
                        + " the cluster's TLS identity and proxy, until they are replaced or deleted")
                .toList();
    }

    /** Returns the wanted objects with these hosts' tokens, without which their microVMs could not be deleted. */
    List<Tree> keepingTokens(ClusterSite site) {
        List<String> leaving = endpoints();
        if (leaving.isEmpty() || snapshot.infrastructure().isEmpty()) {
            return wanted;
        }
        String storedName = snapshot.infrastructure().get().tree().string(TOKEN_SECRET);
        Tree stored = site.find(Kind.SECRET, storedName)
                .map(secret -> secret.tree().tree("data"))
                .orElse(Tree.EMPTY);
        Tree.Builder kept = Tree.builder();
        leaving.stream().map(HostSecrets::tokenKey).forEach(key -> kept.putUnlessEmpty(key, stored.get(key)));
        Tree tokens = kept.build();
        String name =
                Stage.first(Kind.MICROVM_CLUSTER, wanted).orElseThrow().tree().string(TOKEN_SECRET);
        UnaryOperator<Tree> keep = object -> {
            if (name.isEmpty() && Stage.is(Kind.MICROVM_CLUSTER, object)) {
                return object.withAt(storedName, TOKEN_SECRET);
            }
            return Stage.is(Kind.SECRET, object)
                            && object.string("metadata", "name").equals(name)
                    ? object.with(
                            "data",
                            tokens.toBuilder().putAll(object.tree("data")).build())
                    : object;
        };
        return tokens.isEmpty() ? wanted : wanted.stream().map(keep).toList();
    }
}
