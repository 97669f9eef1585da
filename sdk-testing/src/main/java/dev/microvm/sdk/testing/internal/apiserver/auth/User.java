package dev.microvm.sdk.testing.internal.apiserver.auth;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.List;

/** Who makes a request. */
public record User(String name, String uid, List<String> groups, Tree extra) {
    static final String AUTHENTICATED = "system:authenticated";
    static final String UNAUTHENTICATED = "system:unauthenticated";
    static final String MASTERS = "system:masters";
    static final String SERVICE_ACCOUNT = "system:serviceaccount:";

    public static final User ADMIN = new User("admin", "admin", List.of(MASTERS, AUTHENTICATED), Tree.EMPTY);
    static final User ANONYMOUS = new User("system:anonymous", "", List.of(UNAUTHENTICATED), Tree.EMPTY);

    static User serviceAccount(String namespace, String name, String uid) {
        return new User(
                SERVICE_ACCOUNT + namespace + ":" + name,
                uid,
                List.of("system:serviceaccounts", "system:serviceaccounts:" + namespace, AUTHENTICATED),
                Tree.EMPTY);
    }

    /** Returns the user as reviews and signing requests show one. */
    public Tree info() {
        return Tree.builder()
                .put("username", name)
                .putUnlessEmpty("uid", uid)
                .put("groups", groups)
                .putUnlessEmpty("extra", extra)
                .build();
    }
}
