package dev.microvm.sdk.testing.internal.apiserver.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.testing.internal.apiserver.wire.ApiRequest;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Finds who makes a request, by its token and its Impersonate headers.
 *
 * @param adminTokens if there are none, any request without a service account's token is the administrator's
 */
public record Authentication(Set<String> adminTokens, Tokens tokens, Rbac rbac) {
    private static final String EXTRA = "impersonate-extra-";

    /** Throws if the token is wrong, or its owner may not impersonate whom the request names. */
    public User userOf(ApiRequest request) {
        User caller = ownerOf(request.token());
        return rbac.isEnforced() ? impersonated(caller, request) : caller;
    }

    private User ownerOf(String token) {
        if (!token.isEmpty() && Tokens.isOfServiceAccount(token)) {
            return tokens.userOf(token, List.of(Tokens.AUDIENCE)).orElseThrow(() -> Failure.generic(401));
        }
        if (adminTokens.isEmpty() || adminTokens.contains(token)) {
            return User.ADMIN;
        }
        if (token.isEmpty()) {
            return User.ANONYMOUS;
        }
        throw Failure.generic(401);
    }

    private User impersonated(User caller, ApiRequest request) {
        List<String> groups = new ArrayList<>();
        Map<String, List<String>> extra = new TreeMap<>();
        for (Map.Entry<String, String> header : request.headers()) {
            String key = header.getKey();
            if (key.equalsIgnoreCase("Impersonate-Group")) {
                groups.add(header.getValue());
            } else if (key.regionMatches(true, 0, EXTRA, 0, EXTRA.length())) {
                extra.computeIfAbsent(
                                URLDecoder.decode(key.substring(EXTRA.length()).toLowerCase(Locale.ROOT), UTF_8),
                                any -> new ArrayList<>())
                        .add(header.getValue());
            }
        }
        String name = request.header("Impersonate-User");
        String uid = request.header("Impersonate-Uid");
        if (name.isEmpty()) {
            if (groups.isEmpty() && extra.isEmpty() && uid.isEmpty()) {
                return caller;
            }
            throw Failure.badRequest("requested groups, a uid or extra fields without impersonating a user");
        }
        String[] account = name.split(":", -1);
        boolean isAccount = name.startsWith(User.SERVICE_ACCOUNT) && account.length == 4;
        mayImpersonate(
                caller,
                "",
                isAccount ? "serviceaccounts" : "users",
                isAccount ? account[3] : name,
                isAccount ? account[2] : "");
        groups.forEach(group -> mayImpersonate(caller, "", "groups", group, ""));
        extra.forEach((key, values) -> values.forEach(
                value -> mayImpersonate(caller, "authentication.k8s.io", "userextras/" + key, value, "")));
        if (!uid.isEmpty()) {
            mayImpersonate(caller, "authentication.k8s.io", "uids", uid, "");
        }
        if (isAccount && groups.isEmpty()) {
            groups.addAll(User.serviceAccount(account[2], account[3], uid).groups());
        }
        if (!groups.contains(User.AUTHENTICATED) && !groups.contains(User.UNAUTHENTICATED)) {
            groups.add(name.equals(User.ANONYMOUS.name()) ? User.UNAUTHENTICATED : User.AUTHENTICATED);
        }
        return new User(name, uid, groups, Tree.from(extra));
    }

    private void mayImpersonate(User caller, String group, String resource, String name, String namespace) {
        rbac.require(caller, new Right("impersonate", group, resource, name, ""), namespace);
    }
}
