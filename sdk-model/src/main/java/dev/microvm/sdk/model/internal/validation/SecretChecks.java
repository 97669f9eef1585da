package dev.microvm.sdk.model.internal.validation;

import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.ProviderField;
import dev.microvm.sdk.model.internal.clusterapi.view.ResourceSetField;
import dev.microvm.sdk.model.internal.clusterapi.view.SecretData;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.flintlock.HostSecrets;
import dev.microvm.sdk.model.internal.support.net.Endpoint;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The rules for the Secrets that a cluster names. No message quotes their data. */
final class SecretChecks {
    private static final List<Kind> POOLS = List.of(Kind.MICROVM_CLUSTER);

    static final List<Check> ALL = List.of(
            Check.of(
                    "secret-missing",
                    "The Secrets with the hosts' credentials are among the files, in the cluster's namespace.",
                    POOLS,
                    SecretChecks::missing),
            Check.of(
                    "token-key",
                    "The token Secret has a key for each host: its endpoint without the port.",
                    POOLS,
                    SecretChecks::tokenKeys),
            Check.of("token-whitespace", "A token does not end in white space.", SecretChecks::tokenValues),
            Check.of("tls-keys", "The TLS Secret has `tls.crt`, `tls.key` and `ca.crt`.", POOLS, SecretChecks::tlsKeys),
            Check.of(
                    "resource-set-secret-type",
                    "A Secret that a ClusterResourceSet applies has the type for that.",
                    List.of(Kind.RESOURCE_SET),
                    SecretChecks::addOnTypes));

    private SecretChecks() {}

    /** Returns the fields of a MicrovmCluster that name a Secret. */
    static Stream<Field> namesIn(Subject pool) {
        return Stream.of(pool.at(ProviderField.TOKEN_SECRET), pool.at(ProviderField.TLS_SECRET))
                .filter(name -> !name.string().isEmpty());
    }

    static Key keyOf(Subject referrer, Field name) {
        return referrer.key().sibling(Kind.SECRET, name.string());
    }

    private static Optional<Subject> secret(Subject referrer, Field name, Check.Scope scope) {
        return name.string().isEmpty() ? Optional.empty() : scope.objects().find(keyOf(referrer, name));
    }

    /** Returns a key of a Secret at the path where it was written. Its value is in base64 either way. */
    private static Field entry(Subject secret, String key) {
        String section = secret.given().tree("stringData").containsKey(key) ? "stringData" : "data";
        return new Field(
                secret.at("data").child(key).value(), FieldPath.of(section).key(key));
    }

    private static void missing(Subject pool, Check.Scope scope) {
        namesIn(pool)
                .filter(name -> scope.objects().lacks(keyOf(pool, name)))
                .forEach(name -> scope.warning(pool, name, ReferenceChecks.absent(keyOf(pool, name), scope.objects())));
    }

    private static void tokenKeys(Subject pool, Check.Scope scope) {
        Optional<Subject> secret = secret(pool, pool.at(ProviderField.TOKEN_SECRET), scope);
        for (Field endpoint : PlacementChecks.endpointsOf(pool)) {
            String key = HostSecrets.tokenKey(endpoint.string());
            if (pool.at(ProviderField.TOKEN_SECRET).string().isEmpty()
                    || Endpoint.parse(endpoint.string()).isEmpty()) {
                continue;
            }
            if (key.startsWith("[")) {
                scope.warning(
                        pool, endpoint, "no Secret can hold a token for an IPv6 address; give this host a DNS name");
            } else if (secret.isPresent() && !entry(secret.get(), key).isPresent()) {
                scope.warning(
                        pool,
                        endpoint,
                        secret.get().key() + " has no key \"" + key + "\", so no token is sent to this host; add that"
                                + " key, without the port, unless the host takes no token");
            }
        }
    }

    private static void tokenValues(Check.Scope scope) {
        Stream<Subject> secrets = scope.objects()
                .all(Kind.MICROVM_CLUSTER)
                .flatMap(pool -> secret(pool, pool.at(ProviderField.TOKEN_SECRET), scope).stream());
        secrets.distinct().forEach(secret -> {
            for (String key : secret.at("data").tree().keySet()) {
                Field entry = entry(secret, key);
                String token = SecretData.read(secret.root().tree(), key).orElse("");
                if (!token.equals(token.stripTrailing())) {
                    scope.warning(
                            secret,
                            entry,
                            "the token ends in a newline or a space, which is sent with it, so a host that has a token"
                                    + " refuses it; encode it with echo -n, or write it on one line");
                }
            }
        });
    }

    private static void tlsKeys(Subject pool, Check.Scope scope) {
        secret(pool, pool.at(ProviderField.TLS_SECRET), scope)
                .ifPresent(secret -> Stream.of(
                                HostSecrets.CLIENT_CERTIFICATE, HostSecrets.CLIENT_KEY, HostSecrets.CA_CERTIFICATE)
                        .map(key -> entry(secret, key))
                        .filter(entry -> entry.string().isEmpty())
                        .forEach(entry -> scope.error(
                                secret,
                                entry,
                                "is required: " + pool.key() + " reaches no host without all three TLS keys")));
    }

    private static void addOnTypes(Subject set, Check.Scope scope) {
        set.at(ResourceSetField.RESOURCES).items().stream()
                .filter(resource -> resource.child("kind").string().equals("Secret"))
                .flatMap(resource -> secret(set, resource.child("name"), scope).stream())
                .filter(secret -> !secret.at("type").string().equals(Keys.RESOURCE_SET_SECRET_TYPE))
                .forEach(secret -> scope.error(
                        secret,
                        secret.at("type"),
                        "must be " + Keys.RESOURCE_SET_SECRET_TYPE + ", or " + set.key() + " will not apply it"));
    }
}
