package dev.microvm.sdk.testing.apiserver;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.version.Versions;
import dev.microvm.sdk.model.internal.validation.Schemas;
import dev.microvm.sdk.testing.internal.apiserver.ControlPlane;
import dev.microvm.sdk.testing.internal.apiserver.admission.Admission;
import dev.microvm.sdk.testing.internal.apiserver.admission.BundledWebhooks;
import dev.microvm.sdk.testing.internal.apiserver.admission.Webhook;
import dev.microvm.sdk.testing.internal.apiserver.http.HttpListener;
import dev.microvm.sdk.testing.internal.controller.Gateways;
import dev.microvm.sdk.testing.internal.direct.DirectGateway;
import dev.microvm.sdk.testing.internal.tls.CertificateAuthority;
import dev.microvm.sdk.testing.internal.tls.Identity;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A Kubernetes 1.34 API server in memory, which answers over real HTTP as the real one does.
 *
 * <p>It serves any CRD, with pruning, defaults, validation and CEL rules; Namespace, Secret, ConfigMap, Event and Lease
 * with their own rules; every form of patch; watches; finalizers and garbage collection. RBAC is enforced for
 * impersonated users and service account tokens, and the {@link #kubeconfig} is an administrator's. It differs from a
 * real server in these ways:
 *
 * <ul>
 *   <li>The other common built-in kinds, such as Deployment, Service and Ingress, get their defaults and the commonest checks. No controller or kubelet acts on them.
 *   <li>A CRD is served, and garbage is collected, before the server answers the write that triggers it.
 *   <li>It calls no webhook over the network. See {@link AdmissionRule}.
 *   <li>What it cannot do gets status 405 with the reason {@code NotImplemented}, which no client retries.
 * </ul>
 *
 * <p>The project's page {@code docs/fake-api-server.md} has the whole list.
 */
public final class FakeApiServer implements ApiServer {
    private final FakeClock clock;
    private final ControlPlane controlPlane;
    private final Faults faults;
    private final RequestLog log = new RequestLog();
    private final String token;
    private final String unobservedToken =
            "unobserved-" + Long.toHexString(ThreadLocalRandom.current().nextLong());
    private final String authorityPem;
    private final HttpListener listener;
    private final URI url;

    private FakeApiServer(Builder builder) {
        List<Webhook> webhooks = new ArrayList<>(List.of(new BundledWebhooks(builder.crds.bundled())));
        builder.rules.forEach(rule -> webhooks.add(rule.toWebhook()));
        clock = new FakeClock(builder.clock);
        token = builder.tls && builder.token.isEmpty() ? UUID.randomUUID().toString() : builder.token;
        ControlPlane.Access access =
                new ControlPlane.Access(token.isEmpty() ? Set.of() : Set.of(token, unobservedToken), builder.rbac);
        controlPlane = new ControlPlane(builder.crds.all(), new Admission(webhooks), access, clock, builder.history);
        faults = new Faults(controlPlane);
        authorityPem = builder.tls ? Certificates.AUTHORITY.certificatePem() : "";
        FrontDoor door = new FrontDoor(controlPlane, faults, log, unobservedToken);
        listener = new HttpListener(builder.port, builder.tls ? () -> Certificates.SERVER : null, door::handle);
        url = URI.create((builder.tls ? "https" : "http") + "://127.0.0.1:" + listener.port());
        Gateways.offer(this, new DirectGateway(door::handle, controlPlane, unobservedToken));
    }

    /** Starts a server with no CRDs, over plain HTTP, that asks for no token. */
    public static FakeApiServer start() {
        return builder().start();
    }

    /** Returns a builder whose defaults are those of {@link #start}. */
    public static Builder builder() {
        return new Builder();
    }

    @Override
    public URI url() {
        return url;
    }

    @Override
    public String kubeconfig() {
        return Kubeconfigs.text("fake", url, authorityPem, token);
    }

    /**
     * Returns a kubeconfig for a test's set-up, or for controllers that run beside the code under test. Its requests
     * are not logged, and only faults that {@linkplain Fault#includingUnobserved opt in} affect them.
     */
    public String unobservedKubeconfig() {
        return Kubeconfigs.text("fake", url, authorityPem, unobservedToken);
    }

    /** Returns the bearer token that requests must carry, if the server asks for one. */
    public Optional<String> token() {
        return Optional.of(token).filter(text -> !text.isEmpty());
    }

    /** Returns the PEM certificate that clients must trust, if the server uses TLS. */
    public Optional<String> caCertificate() {
        return Optional.of(authorityPem).filter(text -> !text.isEmpty());
    }

    /** Returns the clock from which timestamps and ages come. Timeouts and delays use real time. */
    public FakeClock clock() {
        return clock;
    }

    /** Returns the controls that make the server misbehave. */
    public Faults faults() {
        return faults;
    }

    /**
     * Returns the requests that have been answered so far, oldest first. A request is recorded before its client
     * receives the answer. Only the latest 10,000 are kept, or fewer if their bodies exceed 16 MB.
     */
    public List<RecordedRequest> requests() {
        return log.snapshot();
    }

    /** Clears the recorded {@link #requests}. */
    public void clearRequests() {
        log.clear();
    }

    /** Appends an admission rule, which lasts until the next {@link #reset}. */
    public void addAdmissionRule(AdmissionRule rule) {
        controlPlane.admission().add(rule.toWebhook());
    }

    /**
     * Restores the server's initial state: objects, CRDs, rules, faults, clock and log. The address and the
     * credentials stay. Open watches end with status 410, so that their clients list again.
     */
    @Override
    public void reset() {
        faults.clear();
        clock.reset();
        controlPlane.reset();
        log.clear();
    }

    @Override
    public void close() {
        Gateways.withdraw(this);
        listener.close();
    }

    @Override
    public String toString() {
        return "FakeApiServer at " + url;
    }

    /**
     * Holds certificates that are created on first use and shared, because generating keys takes far longer than
     * starting a server.
     */
    private static final class Certificates {
        static final CertificateAuthority AUTHORITY = CertificateAuthority.create("fake-api-server-ca");
        static final Identity SERVER = AUTHORITY.issue("fake-api-server", List.of("127.0.0.1", "localhost"));
    }

    /** Collects a server's settings. It can start any number of servers. */
    public static final class Builder {
        private final CrdSet crds = new CrdSet();
        private final List<AdmissionRule> rules = new ArrayList<>();

        private InstantSource clock = InstantSource.system();
        private String token = "";
        private boolean tls;
        private boolean rbac = true;
        private int port;
        private int history = 10_000;

        private Builder() {
            try {
                Versions.requireSame();
            } catch (LinkageError e) {
                throw new IllegalStateException(Versions.MIXED, e);
            }
        }

        /** Installs the CRDs and webhooks of this provider release. */
        public Builder release(ProviderRelease release) {
            crds.provider(release);
            return this;
        }

        /** Installs Cluster API's CRDs and webhooks, in one version. */
        public Builder clusterApi(ClusterApiVersion version) {
            crds.clusterApi(version);
            return this;
        }

        /**
         * Installs the CustomResourceDefinitions among these objects, replacing any CRD of the same name. More can
         * be created through the API.
         *
         * @throws IllegalArgumentException if the server would refuse one
         */
        public Builder addCrds(List<? extends Resource> objects) {
            for (Tree crd : Schemas.crdsIn(objects.stream().map(Resource.class::cast))) {
                ControlPlane.problemWith(crd).ifPresent(problem -> {
                    throw new IllegalArgumentException(
                            "The CRD \"" + crd.string("metadata", "name") + "\" is invalid: " + problem);
                });
                crds.add(crd);
            }
            return this;
        }

        /** Adds a rule that runs after the provider's and Cluster API's webhooks, and survives a reset. */
        public Builder addAdmissionRule(AdmissionRule rule) {
            rules.add(requireNonNull(rule, "rule"));
            return this;
        }

        /** Serves HTTPS and requires a token, which is random unless {@link #token} sets it. */
        public Builder tls() {
            tls = true;
            return this;
        }

        /** Requires this bearer token on every request. Note that kubectl sends no token over plain HTTP. */
        public Builder token(String bearerToken) {
            if (bearerToken.isBlank()) {
                throw new IllegalArgumentException("A token cannot be blank");
            }
            token = bearerToken;
            return this;
        }

        /** Lets every user do everything, whatever their roles, and ignores impersonation. */
        public Builder withoutAuthorization() {
            rbac = false;
            return this;
        }

        /** Sets the clock that the server's {@link FakeClock} follows until it is set. The default is the system's. */
        public Builder clock(InstantSource source) {
            clock = requireNonNull(source, "source");
            return this;
        }

        /** Listens on this port of 127.0.0.1. The default is any free one. */
        public Builder port(int number) {
            if (number < 0 || number > 65_535) {
                throw new IllegalArgumentException("A port is between 0 and 65535, but this one is " + number);
            }
            port = number;
            return this;
        }

        /**
         * Sets how many writes the server remembers, 10,000 by default. A watch or a paged list that has missed an
         * older one gets status 410.
         */
        public Builder history(int writes) {
            if (writes < 1) {
                throw new IllegalArgumentException("History must hold at least one write, not " + writes);
            }
            history = writes;
            return this;
        }

        /**
         * Starts a server, which is ready when this returns.
         *
         * @throws UncheckedIOException if the port is taken
         */
        public FakeApiServer start() {
            return new FakeApiServer(this);
        }
    }
}
