package dev.microvm.sdk.testing;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The minimal RBAC permissions that a set of SDK calls needs. Immutable.
 *
 * <pre>{@code
 * Unstructured role = LeastRole.of("apply", "awaitReady", "delete").toRole("provisioner");
 * System.out.println(Manifests.of(role).toYaml());
 * }</pre>
 *
 * <p>It covers clusters that a blueprint describes. Objects of further kinds need the same verbs on those kinds, and
 * {@code provider().install} needs permissions for every object in its file.
 */
public final class LeastRole {
    private static final Tree TABLE = Yaml.readResource(LeastRole.class, "least-rbac.yaml");

    private final List<Tree> rows;

    private LeastRole(List<Tree> rows) {
        this.rows = rows;
    }

    /**
     * Returns the permissions that the given calls need.
     *
     * @param calls names of methods of {@code Clusters}, {@code ClusterHandle} and {@code Hosts}, or a path such as
     *     {@code provider().status}. For a future, name its {@code await} method, and for {@code continueSteps}, the
     *     call whose steps it continues
     * @throws IllegalArgumentException if there is no call, or one is unknown
     */
    public static LeastRole of(String... calls) {
        List<String> wanted = List.of(calls);
        Set<String> known = new TreeSet<>();
        TABLE.trees("rights").forEach(row -> known.addAll(row.strings("calls")));
        if (wanted.isEmpty() || !known.containsAll(wanted)) {
            throw new IllegalArgumentException(
                    "Cannot find the rights of " + wanted + ". Name one or more of " + known);
        }
        return new LeastRole(TABLE.trees("rights").stream()
                .filter(row -> !Collections.disjoint(row.strings("calls"), wanted))
                .toList());
    }

    /**
     * Returns a Role with the permissions needed in a cluster's namespace. The Role's own namespace is not set. With
     * only this Role, the calls see no other namespace, and neither create nor delete namespaces.
     */
    public Unstructured toRole(String name) {
        return role(
                "Role",
                name,
                rows.stream().filter(row -> !row.isTrue("outside")).toList());
    }

    /**
     * Returns a ClusterRole that also has the permissions for namespaces, CRDs and the provider's Pods. Bind it
     * cluster-wide.
     */
    public Unstructured toClusterRole(String name) {
        return role("ClusterRole", name, rows);
    }

    private static Unstructured role(String kind, String name, List<Tree> rows) {
        Map<String, Set<String>> verbsByResource = new TreeMap<>();
        for (Tree row : rows) {
            row.strings("resources")
                    .forEach(resource -> verbsByResource
                            .computeIfAbsent(resource, any -> new TreeSet<>())
                            .addAll(row.strings("verbs")));
        }
        List<Tree> rules = new ArrayList<>();
        for (String group : TABLE.tree("groups").keySet()) {
            Map<Set<String>, List<String>> resourcesByVerbs = new LinkedHashMap<>();
            verbsByResource.forEach((resource, verbs) -> {
                if (TABLE.strings("groups", group).contains(resource.split("/", -1)[0])) {
                    resourcesByVerbs
                            .computeIfAbsent(verbs, any -> new ArrayList<>())
                            .add(resource);
                }
            });
            resourcesByVerbs.forEach((verbs, resources) ->
                    rules.add(Tree.of("apiGroups", List.of(group), "resources", resources, "verbs", verbs)));
        }
        return Unstructured.fromTree(Tree.of(
                "apiVersion",
                "rbac.authorization.k8s.io/v1",
                "kind",
                kind,
                "metadata",
                Tree.of("name", requireNonNull(name, "name")),
                "rules",
                rules));
    }
}
