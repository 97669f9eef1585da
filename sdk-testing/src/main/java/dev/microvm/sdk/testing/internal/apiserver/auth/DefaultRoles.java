package dev.microvm.sdk.testing.internal.apiserver.auth;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The ClusterRoles and bindings that every cluster starts with, less those of its own components. */
public final class DefaultRoles {
    private static final String GROUP = "rbac.authorization.k8s.io";
    private static final String AGGREGATE = GROUP + "/aggregate-to-";

    /** The aggregated role that each role is a part of. */
    private static final Map<String, String> PART_OF = Map.of(
            "system:aggregate-to-view",
            "view",
            "system:aggregate-to-edit",
            "edit",
            "system:aggregate-to-admin",
            "admin",
            "view",
            "edit",
            "edit",
            "admin");

    private static final Map<String, List<String>> BOUND_TO = Map.of(
            "cluster-admin", List.of(User.MASTERS),
            "system:basic-user", List.of(User.AUTHENTICATED),
            "system:discovery", List.of(User.AUTHENTICATED),
            "system:public-info-viewer", List.of(User.AUTHENTICATED, User.UNAUTHENTICATED));

    public static final List<Tree> ALL = read();

    private DefaultRoles() {}

    private static List<Tree> read() {
        Tree table = Yaml.readResource(DefaultRoles.class, "default-roles.yaml");
        List<Tree> objects = new ArrayList<>();
        for (String name : table.keySet()) {
            objects.add(role(name, table.trees(name)));
            if (BOUND_TO.containsKey(name)) {
                objects.add(object("ClusterRoleBinding", name)
                        .with(
                                "subjects",
                                BOUND_TO.get(name).stream()
                                        .map(group -> reference("Group", group))
                                        .toList())
                        .with("roleRef", reference("ClusterRole", name)));
            }
        }
        return List.copyOf(objects);
    }

    private static Tree role(String name, List<Tree> entries) {
        Tree role = object("ClusterRole", name);
        if (PART_OF.containsKey(name)) {
            role = role.withAt("true", "metadata", "labels", AGGREGATE + PART_OF.get(name));
        }
        if (entries.isEmpty()) {
            return role.withAt(
                    List.of(Tree.of("matchLabels", Tree.of(AGGREGATE + name, "true"))),
                    "aggregationRule",
                    "clusterRoleSelectors");
        }
        List<Tree> rules = new ArrayList<>();
        for (Tree entry : entries) {
            Tree verbs = Tree.of("verbs", entry.list("verbs"));
            entry.tree("groups")
                    .forEach((group, resources) ->
                            rules.add(verbs.with("apiGroups", List.of(group)).with("resources", resources)));
            if (entry.containsKey("urls")) {
                rules.add(verbs.with("nonResourceURLs", entry.list("urls")));
            }
        }
        return role.with("rules", rules);
    }

    private static Tree object(String kind, String name) {
        return Tree.of(
                "kind",
                kind,
                "apiVersion",
                GROUP + "/v1",
                "metadata",
                Tree.of("name", name, "labels", Tree.of("kubernetes.io/bootstrapping", "rbac-defaults")));
    }

    private static Tree reference(String kind, String name) {
        return Tree.of("apiGroup", GROUP, "kind", kind, "name", name);
    }
}
