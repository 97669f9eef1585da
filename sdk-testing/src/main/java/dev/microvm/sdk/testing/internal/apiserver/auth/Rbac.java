package dev.microvm.sdk.testing.internal.apiserver.auth;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.GoText;
import dev.microvm.sdk.testing.internal.apiserver.kinds.BuiltinKinds;
import dev.microvm.sdk.testing.internal.apiserver.store.Key;
import dev.microvm.sdk.testing.internal.apiserver.store.Scan;
import dev.microvm.sdk.testing.internal.apiserver.store.Store;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import dev.microvm.sdk.testing.internal.apiserver.wire.GroupName;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Decides by the stored Roles, ClusterRoles and bindings. Thread-safe. */
public final class Rbac {
    /** A PolicyRule, and the words for the binding through which a user has it. */
    public record Grant(Tree rule, String source) {}

    /**
     * What a user holds in one namespace.
     *
     * @param error names the roles that are bound to the user and do not exist
     */
    public record Grants(List<Grant> all, String error) {
        Optional<Grant> find(Right right) {
            return all.stream().filter(grant -> right.isGrantedBy(grant.rule())).findFirst();
        }
    }

    /** An answer, with the reason that the real server gives, which may be empty. */
    public record Decision(boolean allowed, String reason) {}

    private final Store store;
    private final boolean enforced;
    private final Runnable installDefaults;

    /**
     * Creates the authorizer. {@code installDefaults} stores the default roles and bindings unless they are already
     * there.
     */
    public Rbac(Store store, boolean enforced, Runnable installDefaults) {
        this.store = store;
        this.enforced = enforced;
        this.installDefaults = installDefaults;
    }

    public boolean isEnforced() {
        return enforced;
    }

    boolean allowsAll(User user) {
        return !enforced || user.groups().contains(User.MASTERS);
    }

    /** Decides on a right in a namespace, or at the cluster scope if that is empty. */
    public Decision decide(User user, Right right, String namespace) {
        if (allowsAll(user)) {
            return new Decision(true, "");
        }
        Grants grants = grantsOf(user, namespace);
        return grants.find(right)
                .map(grant -> new Decision(true, "RBAC: allowed by " + grant.source()))
                .orElseGet(() -> new Decision(false, grants.error().isEmpty() ? "" : "RBAC: " + grants.error()));
    }

    /** Throws the real server's refusal unless a user has a right. */
    public void require(User user, Right right, String namespace) {
        Decision decision = decide(user, right, namespace);
        if (decision.allowed()) {
            return;
        }
        String cannot = "User " + GoText.quote(user.name()) + " cannot " + right.verb();
        String reason = decision.reason().isEmpty() ? "" : ": " + decision.reason();
        if (!right.url().isEmpty()) {
            throw new Failure(
                    403,
                    "Forbidden",
                    "forbidden: " + cannot + " path " + GoText.quote(right.url()) + reason,
                    Tree.EMPTY);
        }
        String scope = namespace.isEmpty() ? " at the cluster scope" : " in the namespace " + GoText.quote(namespace);
        throw Failure.forbidden(
                new GroupName(right.group(), right.resource().split("/", -1)[0]),
                right.name(),
                cannot + " resource " + GoText.quote(right.resource()) + " in API group " + GoText.quote(right.group())
                        + scope + reason);
    }

    public Grants grantsOf(User user, String namespace) {
        installDefaults.run();
        List<Tree> bindings = new ArrayList<>(store.list(Scan.of(BuiltinKinds.CLUSTER_ROLE_BINDING.shelf(), ""))
                .objects());
        if (!namespace.isEmpty()) {
            bindings.addAll(store.list(Scan.of(BuiltinKinds.ROLE_BINDING.shelf(), namespace))
                    .objects());
        }
        List<Grant> grants = new ArrayList<>();
        Set<String> missing = new LinkedHashSet<>();
        for (Tree binding : bindings) {
            subjectIn(binding, user).ifPresent(subject -> {
                Tree reference = binding.tree("roleRef");
                String source = describe(
                                binding.string("kind"),
                                binding.string("metadata", "name"),
                                binding.string("metadata", "namespace"))
                        + " of " + describe(reference.string("kind"), reference.string("name"), "") + " to " + subject;
                rulesOf(reference, namespace)
                        .ifPresentOrElse(
                                rules -> rules.forEach(rule -> grants.add(new Grant(rule, source))),
                                () -> missing.add(reference.string("kind").toLowerCase(Locale.ROOT)
                                        + ".rbac.authorization.k8s.io " + GoText.quote(reference.string("name"))
                                        + " not found"));
            });
        }
        String error = String.join(", ", missing);
        return new Grants(grants, missing.size() > 1 ? "[" + error + "]" : error);
    }

    /** Returns the rules of the role that a binding names, if it exists. */
    Optional<List<Tree>> rulesOf(Tree roleRef, String namespace) {
        Key key = roleRef.string("kind").equals("Role")
                ? Key.of(BuiltinKinds.ROLE.shelf(), namespace, roleRef.string("name"))
                : Key.of(BuiltinKinds.CLUSTER_ROLE.shelf(), "", roleRef.string("name"));
        return Optional.ofNullable(store.get(key)).map(role -> role.trees("rules"));
    }

    private static Optional<String> subjectIn(Tree binding, User user) {
        for (Tree subject : binding.trees("subjects")) {
            String kind = subject.string("kind");
            String name = subject.string("name");
            Tree home = subject.containsKey("namespace") ? subject : binding.tree("metadata");
            String namespace = kind.equals("ServiceAccount") ? home.string("namespace") : "";
            boolean matches = switch (kind) {
                case "Group" -> user.groups().contains(name);
                case "ServiceAccount" -> user.name().equals(User.SERVICE_ACCOUNT + namespace + ":" + name);
                default -> user.name().equals(name);
            };
            if (matches) {
                return Optional.of(describe(kind, name, namespace));
            }
        }
        return Optional.empty();
    }

    private static String describe(String kind, String name, String namespace) {
        return kind + " " + GoText.quote(namespace.isEmpty() ? name : name + "/" + namespace);
    }
}
