package dev.microvm.sdk.testing.internal.apiserver.auth;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.GoText;
import dev.microvm.sdk.testing.internal.apiserver.kinds.BuiltinKinds;
import dev.microvm.sdk.testing.internal.apiserver.kinds.Kind;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import dev.microvm.sdk.testing.internal.apiserver.wire.GroupName;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps a user from granting, by a role or a binding, a right that they do not hold. */
public final class Escalation {
    private static final List<Right> EVERYTHING =
            List.of(Right.toResource("*", "*", "*", "", ""), Right.toUrl("*", "*"));

    private Escalation() {}

    /** Throws if writing this object would be an escalation. */
    public static void prevent(Rbac rbac, User user, Kind kind, Tree object, @Nullable Tree old) {
        GroupName resource = kind.names().resource();
        if (rbac.allowsAll(user)
                || !resource.group().equals(BuiltinKinds.ROLE.names().group())
                || (old != null && old.without("metadata").equals(object.without("metadata")))) {
            return;
        }
        String namespace = object.string("metadata", "namespace");
        String name = object.string("metadata", "name");
        Tree role = object.tree("roleRef");
        String roles = role.string("kind").toLowerCase(Locale.ROOT) + "s";
        Right exemption = role.isEmpty()
                ? Right.toResource("escalate", resource.group(), resource.name(), "", name)
                : Right.toResource("bind", resource.group(), roles, "", role.string("name"));
        if (rbac.decide(user, exemption, namespace).allowed()) {
            return;
        }
        List<Tree> rules = role.isEmpty()
                ? object.trees("rules")
                : rbac.rulesOf(role, namespace).orElseThrow(() -> Failure.notFound(resource, role.string("name")));
        Rbac.Grants held = rbac.grantsOf(user, namespace);
        List<Right> missing = rules.stream()
                .flatMap(rule -> Right.namedBy(rule).stream())
                .filter(right -> held.find(right).isEmpty())
                .toList();
        if (!missing.isEmpty()) {
            throw Failure.forbidden(
                    resource,
                    name,
                    "user " + GoText.quote(user.name()) + " (groups=" + list(user.groups())
                            + ") is attempting to grant RBAC permissions not currently held:\n" + describe(missing));
        }
        if (object.containsKey("aggregationRule")
                && EVERYTHING.stream().anyMatch(right -> held.find(right).isEmpty())) {
            throw Failure.forbidden(resource, name, "must have cluster-admin privileges to use the aggregationRule");
        }
    }

    /** Gives a line for each resource or URL, with its verbs. */
    private static String describe(List<Right> rights) {
        Map<String, Set<String>> verbs = new TreeMap<>();
        for (Right right : rights) {
            String what = right.url().isEmpty()
                    ? "APIGroups:" + list(List.of(right.group())) + ", Resources:" + list(List.of(right.resource()))
                            + (right.name().isEmpty() ? "" : ", ResourceNames:" + list(List.of(right.name())))
                    : "NonResourceURLs:" + list(List.of(right.url()));
            verbs.computeIfAbsent(what, any -> new LinkedHashSet<>()).add(right.verb());
        }
        return verbs.entrySet().stream()
                .map(line -> "{" + line.getKey() + ", Verbs:" + list(line.getValue()) + "}")
                .collect(Collectors.joining("\n"));
    }

    private static String list(Collection<String> items) {
        return items.stream().map(GoText::quote).collect(Collectors.joining(" ", "[", "]"));
    }
}
