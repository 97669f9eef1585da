package dev.microvm.sdk.client.internal.cluster;

import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSite;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSnapshot;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.host.HostAccess;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.MicrovmClusterView;
import dev.microvm.sdk.model.internal.clusterapi.view.SecretData;
import dev.microvm.sdk.model.internal.flintlock.HostSecrets;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads what a cluster keeps in Secrets. */
record StoredCredentials(ClusterSite site) {
    String kubeconfig() {
        return required(secret(site.name() + "-kubeconfig", "its kubeconfig"), "value");
    }

    /** Resolves each host as the provider does. */
    List<HostAccess> hosts() {
        ClusterSnapshot snapshot = site.read();
        MicrovmClusterView infrastructure = snapshot.infrastructure()
                .map(MicrovmClusterView::new)
                .orElseThrow(() -> snapshot.cluster().isEmpty()
                        ? site.absent()
                        : new NotFoundException("There is no MicrovmCluster for " + site));
        Optional<CapiObject> tokens = named(infrastructure.tokenSecret(), "its hosts' tokens");
        Optional<CapiObject> tls = named(infrastructure.tlsSecret(), "its TLS identity");
        return Stream.concat(infrastructure.hosts().keySet().stream(), snapshot.hostsInUse().stream())
                .distinct()
                .map(endpoint -> HostAccess.builder()
                        .endpoint(endpoint)
                        .token(tokens.flatMap(secret -> value(secret, HostSecrets.tokenKey(endpoint))))
                        .plaintext(tls.isEmpty())
                        .caCertificate(tls.map(secret -> required(secret, HostSecrets.CA_CERTIFICATE)))
                        .clientCertificate(tls.map(secret -> required(secret, HostSecrets.CLIENT_CERTIFICATE)))
                        .clientKey(tls.map(secret -> required(secret, HostSecrets.CLIENT_KEY)))
                        .proxy(infrastructure.proxy().filter(url -> !url.isEmpty()))
                        .build())
                .toList();
    }

    private Optional<CapiObject> named(String name, String holds) {
        return name.isEmpty() ? Optional.empty() : Optional.of(secret(name, holds));
    }

    private CapiObject secret(String name, String holds) {
        return site.find(Kind.SECRET, name)
                .orElseThrow(() -> new NotFoundException(
                        "The Secret " + name + ", where " + site + " keeps " + holds + ", does not exist"));
    }

    private static String required(CapiObject secret, String key) {
        return value(secret, key).orElseThrow(() -> new NotFoundException(secret + " has no key " + key));
    }

    private static Optional<String> value(CapiObject secret, String key) {
        return SecretData.read(secret.tree(), key).filter(text -> !text.isEmpty());
    }
}
