package dev.microvm.sdk.model.blueprint;

import dev.microvm.sdk.model.host.HostAccess;
import dev.microvm.sdk.model.internal.flintlock.HostSecrets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Merges the hosts' tokens, certificates and proxies into the one set that the provider takes for a cluster. */
final class Credentials {
    private final ClusterBlueprint blueprint;
    private final Optional<String> proxy;
    private final Map<String, String> tokens = new LinkedHashMap<>();
    private final Map<String, String> tls = new LinkedHashMap<>();

    Credentials(ClusterBlueprint blueprint) {
        this.blueprint = blueprint;
        proxy = blueprint.proxy().or(() -> distinct(HostAccess::proxy).stream().findFirst());
        accesses()
                .forEach(access -> access.token()
                        .ifPresent(token -> tokens.putIfAbsent(HostSecrets.tokenKey(access.endpoint()), token)));
        distinct(HostAccess::clientCertificate).forEach(pem -> tls.putIfAbsent(HostSecrets.CLIENT_CERTIFICATE, pem));
        distinct(HostAccess::clientKey).forEach(pem -> tls.putIfAbsent(HostSecrets.CLIENT_KEY, pem));
        List<String> authorities = distinct(HostAccess::caCertificate);
        if (!authorities.isEmpty()) {
            tls.put(HostSecrets.CA_CERTIFICATE, String.join("\n", authorities));
        }
    }

    /** Returns the name of the Secret with the tokens, if there is one to render or to refer to. */
    Optional<String> tokenSecret() {
        return nameOf(blueprint.tokenSecret(), tokens(), "-host-tokens");
    }

    /** Returns the name of the Secret with the TLS identity, if there is one to render or to refer to. */
    Optional<String> tlsSecret() {
        return nameOf(blueprint.tlsSecret(), tls(), "-host-tls");
    }

    Optional<String> proxy() {
        return proxy;
    }

    /** Returns the data of the token Secret, which is empty if that Secret is not rendered. */
    Map<String, String> tokens() {
        return tokens;
    }

    /** Returns the data of the TLS Secret, which is empty if that Secret is not rendered. */
    Map<String, String> tls() {
        return tls;
    }

    void check(BiConsumer<String, String> refuse) {
        for (int i = 0; i < blueprint.hosts().size(); i++) {
            Host host = blueprint.hosts().get(i);
            String field = "hosts[" + i + "].access";
            host.access().flatMap(access -> problem(host, access)).ifPresent(problem -> refuse.accept(field, problem));
        }
        if (tokenSecret().isPresent()
                && tokenSecret().equals(tlsSecret())
                && !(tokens().isEmpty() && tls().isEmpty())) {
            refuse.accept("tlsSecret", "a rendered Secret needs a name of its own, but tokenSecret has this one");
        }
    }

    private Optional<String> problem(Host host, HostAccess access) {
        String key = HostSecrets.tokenKey(access.endpoint());
        String problem = null;
        if (!access.endpoint().equals(host.endpoint())) {
            problem = "it leads to " + access.endpoint() + ", and not to " + host.endpoint();
        } else if (access.token().isPresent() && key.startsWith("[")) {
            problem = "the provider cannot look up a token for an IPv6 address; give the host a name";
        } else if (differs(access.token(), tokens().get(key))) {
            problem = "the provider keeps one token for all ports of " + key + ", but these hosts have two";
        } else if (differs(access.proxy(), proxy().orElse(null))) {
            problem = "the provider uses one proxy for all hosts, but this host has another";
        } else if (access.plaintext() && tlsSecret().isPresent()) {
            problem = "the provider uses TLS for all hosts or for none, but this host is plaintext";
        } else if (differs(access.clientCertificate(), tls().get(HostSecrets.CLIENT_CERTIFICATE))) {
            problem = "the provider shows one client certificate to all hosts, but this host has another";
        } else if (!access.plaintext() && (tls().isEmpty() ? tlsSecret().isEmpty() : tls().size() < 3)) {
            problem = "for TLS the provider needs a CA certificate, a client certificate and its key;"
                    + " give all three, name a tlsSecret, or choose plaintext";
        }
        return Optional.ofNullable(problem);
    }

    private static boolean differs(Optional<String> own, @Nullable String shared) {
        return own.isPresent() && !own.get().equals(shared);
    }

    private Optional<String> nameOf(Optional<String> given, Map<String, String> content, String suffix) {
        return given.isPresent() || content.isEmpty() ? given : Optional.of(blueprint.name() + suffix);
    }

    private List<String> distinct(Function<HostAccess, Optional<String>> part) {
        return accesses()
                .flatMap(access -> part.apply(access).stream())
                .distinct()
                .toList();
    }

    private Stream<HostAccess> accesses() {
        return blueprint.hosts().stream().flatMap(host -> host.access().stream());
    }
}
