package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.host.HostAccess;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.MicrovmClusterView;
import dev.microvm.sdk.model.internal.clusterapi.view.SecretData;
import dev.microvm.sdk.model.internal.flintlock.HostSecrets;
import dev.microvm.sdk.model.internal.support.net.Endpoint;
import dev.microvm.sdk.model.internal.support.net.ProxyUrl;
import dev.microvm.sdk.testing.flintlock.FakeFlintlock;
import dev.microvm.sdk.testing.flintlock.FakeHosts;
import dev.microvm.sdk.testing.internal.controller.ObjectCache;
import dev.microvm.sdk.testing.internal.controller.ReconcileException;
import dev.microvm.sdk.testing.internal.provider.UncheckedCalls;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Gives the simulated provider access to its hosts, each of which is a fake in this process. */
public record Hosts(FakeHosts fakes, ObjectCache store) {
    /** Opens a host with the credentials that a MicrovmCluster names, failing wherever the real provider would. */
    Supplier<UncheckedCalls> open(String endpoint, CapiObject infrastructure) {
        MicrovmClusterView view = new MicrovmClusterView(infrastructure);
        String tokenSecret = view.tokenSecret();
        String token = tokenSecret.isEmpty()
                ? ""
                : SecretData.read(
                                store.get(Kind.SECRET, infrastructure, tokenSecret)
                                        .tree(),
                                HostSecrets.tokenKey(endpoint))
                        .orElse("");
        HostAccess.Builder access = HostAccess.builder().endpoint(endpoint);
        if (view.tlsSecret().isEmpty()) {
            access.plaintext(true);
        } else {
            CapiObject secret = store.get(Kind.SECRET, infrastructure, view.tlsSecret());
            access.clientCertificate(required(secret, HostSecrets.CLIENT_CERTIFICATE))
                    .clientKey(required(secret, HostSecrets.CLIENT_KEY))
                    .caCertificate(required(secret, HostSecrets.CA_CERTIFICATE));
        }
        Supplier<UncheckedCalls> client = () -> new UncheckedCalls(fakes.channel(access.build()), token);
        // A bad certificate fails here, but a bad endpoint only at the first call.
        if (Endpoint.problem(endpoint).isPresent()) {
            return client;
        }
        UncheckedCalls opened = client.get();
        return () -> opened;
    }

    /** Returns why dialling would fail. The real client dials at its first call, and not when it is made. */
    static Optional<String> dialProblem(String endpoint, CapiObject infrastructure) {
        Optional<String> proxy = new MicrovmClusterView(infrastructure).proxy();
        if (proxy.isPresent() && ProxyUrl.parse(proxy.get()).isEmpty()) {
            return Optional.of("microvmProxy.endpoint is not a URL with scheme, host and port");
        }
        return Endpoint.problem(endpoint)
                .or(() -> Endpoint.parse(endpoint)
                        .filter(parsed -> parsed.isLoopback() && proxy.isEmpty())
                        .map(parsed -> "is the provider's own Pod, where no flintlock listens"))
                .map(problem -> "cannot dial the host: \"" + endpoint + "\" " + problem);
    }

    /** Returns the host with an endpoint, unless the endpoint is malformed. */
    Optional<FakeFlintlock> find(String endpoint) {
        return Endpoint.parse(endpoint).map(unused -> fakes.host(endpoint));
    }

    List<FakeFlintlock> down() {
        return fakes.all().stream().filter(FakeFlintlock::takenDown).toList();
    }

    private static String required(CapiObject secret, String key) {
        return SecretData.read(secret.tree(), key)
                .orElseThrow(
                        () -> new ReconcileException("Secret \"" + secret.name() + "\" has no key \"" + key + "\""));
    }
}
