package dev.microvm.sdk.testing.internal.apiserver.auth;

import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.testing.internal.apiserver.kinds.BuiltinKinds;
import dev.microvm.sdk.testing.internal.apiserver.store.Key;
import dev.microvm.sdk.testing.internal.apiserver.store.Store;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** The tokens of service accounts. They have the form and claims of a JWT, but only this server can check one. Thread-safe. */
public final class Tokens {
    /** The server's issuer, which is also the audience of a token that names none. */
    public static final String AUDIENCE = "https://kubernetes.default.svc";

    private static final String HEADER = encode(Tree.of("alg", "RS256", "kid", "fake-api-server")) + ".";

    private final Map<String, Tree> claimsByToken = new ConcurrentHashMap<>();
    private final Store store;
    private final InstantSource clock;

    public Tokens(Store store, InstantSource clock) {
        this.store = store;
        this.clock = clock;
    }

    public String issue(Tree account, List<String> audiences, Instant expiry) {
        String namespace = account.string("metadata", "namespace");
        String name = account.string("metadata", "name");
        Tree claims = Tree.builder()
                .put("aud", audiences)
                .put("exp", expiry.getEpochSecond())
                .put("iat", clock.instant().getEpochSecond())
                .put("iss", AUDIENCE)
                .put(
                        "kubernetes.io",
                        Tree.of(
                                "namespace",
                                namespace,
                                "serviceaccount",
                                Tree.of("name", name, "uid", account.string("metadata", "uid"))))
                .put("sub", User.SERVICE_ACCOUNT + namespace + ":" + name)
                .build();
        String token = HEADER + encode(claims) + "." + encode(UUID.randomUUID().toString());
        claimsByToken.put(token, claims);
        return token;
    }

    /** Tells whether a token is of the sort that fake servers issue, be it valid or not. */
    static boolean isOfServiceAccount(String token) {
        return token.startsWith(HEADER);
    }

    /** Returns a token's account, unless the token has expired, is for other audiences, or has outlived the account. */
    public Optional<User> userOf(String token, List<String> audiences) {
        Tree claims = claimsByToken.getOrDefault(token, Tree.EMPTY);
        String namespace = claims.string("kubernetes.io", "namespace");
        Tree named = claims.tree("kubernetes.io", "serviceaccount");
        Tree account = store.get(Key.of(BuiltinKinds.SERVICE_ACCOUNT.shelf(), namespace, named.string("name")));
        boolean valid = account != null
                && account.string("metadata", "uid").equals(named.string("uid"))
                && clock.instant().getEpochSecond() < claims.integer("exp").orElse(0)
                && !Collections.disjoint(audiences, claims.strings("aud"));
        return valid
                ? Optional.of(User.serviceAccount(namespace, named.string("name"), named.string("uid")))
                : Optional.empty();
    }

    private static String encode(Object value) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(Json.toBytes(value));
    }
}
