package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.SecretData;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.testing.internal.controller.Api;
import dev.microvm.sdk.testing.internal.controller.OwnerRole;
import dev.microvm.sdk.testing.internal.controller.ReconcileException;
import dev.microvm.sdk.testing.internal.kubeconfig.KubeconfigText;
import dev.microvm.sdk.testing.internal.tls.CertificateAuthority;
import dev.microvm.sdk.testing.internal.tls.Identity;
import dev.microvm.sdk.testing.internal.workload.WorkloadServer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** The certificate Secrets and the kubeconfig Secret, which exist before any API server runs. */
final class ClusterSecrets {
    private static final List<String> AUTHORITIES = List.of("-ca", "-etcd", "-sa", "-proxy");

    /** Made once and shared by all simulated clusters. */
    private static final class Material {
        static final CertificateAuthority AUTHORITY = CertificateAuthority.create("kubernetes");
    }

    private static final class Admin {
        static final Identity CERTIFICATE = Material.AUTHORITY.issue("kubernetes-admin", List.of());
    }

    private static final class Server {
        static final Identity CERTIFICATE =
                Material.AUTHORITY.issue("kube-apiserver", List.of("127.0.0.1", "localhost"));
    }

    private ClusterSecrets() {}

    static Identity serverCertificate() {
        return Server.CERTIFICATE;
    }

    static boolean hasCertificates(Api api, CapiObject member) {
        return AUTHORITIES.stream()
                .allMatch(suffix -> api.store()
                        .find(Kind.SECRET, member, member.clusterName() + suffix)
                        .isPresent());
    }

    static void ensure(Api api, CapiObject controlPlane, CapiObject cluster, WorkloadServers servers) {
        for (String suffix : AUTHORITIES) {
            ensure(
                    api,
                    controlPlane,
                    cluster.name() + suffix,
                    () -> Map.of(
                            "tls.crt", Material.AUTHORITY.certificatePem(), "tls.key", Material.AUTHORITY.keyPem()));
        }
        if (!cluster.hasEndpoint()) {
            throw new ReconcileException("the Cluster's controlPlaneEndpoint needs both a host and a port");
        }
        ensure(
                api,
                controlPlane,
                cluster.name() + "-kubeconfig",
                () -> Map.of("value", kubeconfig(cluster, servers.start(cluster))));
    }

    /** Creates a Secret of the sort that Cluster API generates, unless it exists. */
    static void ensure(Api api, CapiObject owner, String name, Supplier<Map<String, String>> values) {
        if (api.store().find(Kind.SECRET, owner, name).isEmpty()) {
            Tree content = Tree.of("type", Keys.GENERATED_SECRET_TYPE, "data", SecretData.encode(values.get()))
                    .withAt(owner.clusterName(), "metadata", "labels", Keys.CLUSTER_NAME);
            api.create(Kind.SECRET, name, content, owner, OwnerRole.CONTROLLER);
        }
    }

    /**
     * Returns the admin kubeconfig. For a served cluster it uses a token, because fabric8 cannot read an EC key by
     * itself and generating an RSA key takes a cold JVM half a second.
     */
    private static String kubeconfig(CapiObject cluster, Optional<WorkloadServer> served) {
        String user = cluster.name() + "-admin";
        String server = served.map(WorkloadServer::url).orElse("https://" + cluster.endpoint());
        Tree credentials = served.isPresent()
                ? Tree.of("token", served.get().token())
                : SecretData.encode(Map.of(
                        "client-certificate-data",
                        Admin.CERTIFICATE.certificatePem(),
                        "client-key-data",
                        Admin.CERTIFICATE.keyPem()));
        return KubeconfigText.of(
                user + "@" + cluster.name(),
                new KubeconfigText.Cluster(cluster.name(), server, Material.AUTHORITY.certificatePem()),
                new KubeconfigText.User(user, credentials));
    }
}
