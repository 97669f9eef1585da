package dev.microvm.sdk.testing.internal.apiserver.auth;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.ArrayList;
import java.util.List;

/**
 * One thing that a user may or may not do. Parts that do not apply are empty.
 *
 * @param resource the plural, and after a slash any subresource
 * @param url the path of a request that is not for a resource
 */
public record Right(String verb, String group, String resource, String name, String url) {
    public static Right toResource(String verb, String group, String plural, String subresource, String name) {
        return new Right(verb, group, subresource.isEmpty() ? plural : plural + "/" + subresource, name, "");
    }

    public static Right toUrl(String verb, String url) {
        return new Right(verb, "", "", "", url);
    }

    /** Returns each right that a PolicyRule names. A wildcard stands as itself. */
    public static List<Right> namedBy(Tree rule) {
        List<Right> rights = new ArrayList<>();
        List<String> names = rule.containsKey("resourceNames") ? rule.strings("resourceNames") : List.of("");
        for (String verb : rule.strings("verbs")) {
            for (String group : rule.strings("apiGroups")) {
                for (String resource : rule.strings("resources")) {
                    names.forEach(name -> rights.add(new Right(verb, group, resource, name, "")));
                }
            }
            rule.strings("nonResourceURLs").forEach(url -> rights.add(toUrl(verb, url)));
        }
        return rights;
    }

    boolean isGrantedBy(Tree rule) {
        if (!has(rule, "verbs", verb)) {
            return false;
        }
        if (!url.isEmpty()) {
            return rule.strings("nonResourceURLs").stream()
                    .anyMatch(pattern -> pattern.endsWith("*")
                            ? url.startsWith(pattern.substring(0, pattern.length() - 1))
                            : url.equals(pattern));
        }
        int slash = resource.indexOf('/');
        return has(rule, "apiGroups", group)
                && (has(rule, "resources", resource)
                        || (slash > 0 && rule.strings("resources").contains("*" + resource.substring(slash))))
                && (!rule.containsKey("resourceNames")
                        || rule.strings("resourceNames").contains(name));
    }

    private static boolean has(Tree rule, String list, String wanted) {
        List<String> values = rule.strings(list);
        return values.contains("*") || values.contains(wanted);
    }
}
