package dev.microvm.sdk.client.internal.http;

import dev.microvm.sdk.model.ResourceType;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.LabelSelector;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Some objects of one kind, and the URLs that reach them.
 *
 * @param namespace empty for every namespace, and for a cluster-scoped kind
 * @param labels label selectors, of which all must hold
 * @param fields field selectors, of which all must hold
 */
public record Scope(ResourceType<?> type, String namespace, List<String> labels, List<String> fields) {
    public Scope {
        namespace = type.namespaced() ? namespace : "";
    }

    /** Returns all objects of a kind in a namespace. */
    public static Scope of(ResourceType<?> type, String namespace) {
        return new Scope(type, namespace, List.of(), List.of());
    }

    public Scope in(String otherNamespace) {
        return new Scope(type, otherNamespace, labels, fields);
    }

    public Scope withLabels(String selector) {
        return new Scope(type, namespace, both(labels, selector), fields);
    }

    public Scope withFields(String selector) {
        return new Scope(type, namespace, labels, both(fields, selector));
    }

    public Scope named(String name) {
        return withFields("metadata.name=" + name.replaceAll("[\\\\,=]", "\\\\$0"));
    }

    private static List<String> both(List<String> earlier, String selector) {
        return selector.isBlank()
                ? earlier
                : Stream.concat(earlier.stream(), Stream.of(selector.strip())).toList();
    }

    /**
     * Joins selectors with commas. The server validates a lone selector, but two malformed halves could join into a
     * valid one, so several are checked here first.
     */
    private String join(List<String> selectors, Consumer<String> check) {
        for (String selector : selectors.size() > 1 ? selectors : List.<String>of()) {
            try {
                check.accept(selector);
            } catch (IllegalArgumentException e) {
                throw new MicrovmException(
                        Reason.BAD_REQUEST,
                        "Cannot select " + subject() + " by \"" + selector + "\": " + e.getMessage(),
                        e);
            }
        }
        return String.join(",", selectors);
    }

    private static void requireNoOpenEscape(String fieldSelector) {
        if (fieldSelector.replace("\\\\", "").endsWith("\\")) {
            throw new IllegalArgumentException("it ends in a backslash");
        }
    }

    /** Returns the path of an API version, such as {@code /apis/apps/v1}. */
    public static String versionPath(String apiVersion) {
        int slash = apiVersion.indexOf('/');
        return slash < 0
                ? "/api/" + segment(apiVersion)
                : groupPath(apiVersion.substring(0, slash)) + "/" + segment(apiVersion.substring(slash + 1));
    }

    public static String groupPath(String group) {
        return "/apis/" + segment(group);
    }

    public String path() {
        return versionPath(type.apiVersion()) + (namespace.isEmpty() ? "" : "/namespaces/" + segment(namespace)) + "/"
                + type.plural();
    }

    public String path(String name) {
        requireOneObject(name);
        return path() + "/" + segment(name);
    }

    /** Checks that a name identifies exactly one object in this scope. */
    public void requireOneObject(String name) {
        requireSegment(name);
        if (type.namespaced() && namespace.isEmpty()) {
            throw new IllegalArgumentException(
                    type.kind() + " \"" + name + "\" could be in any namespace: call inNamespace first");
        }
    }

    /** Rejects a name that would make the URL point at something else, such as the whole collection. */
    public static String requireSegment(String name) {
        if (name.isEmpty() || name.equals(".") || name.equals("..") || name.contains("/") || name.contains("%")) {
            throw new IllegalArgumentException(
                    "A name cannot be empty, \".\" or \"..\", or hold \"/\" or \"%\", but one is \"" + name + '"');
        }
        return name;
    }

    private static String segment(String name) {
        return URLEncoder.encode(requireSegment(name), StandardCharsets.UTF_8).replace("+", "%20");
    }

    /** Returns a mutable query that holds the selectors. */
    public Map<String, String> query() {
        Map<String, String> query = new LinkedHashMap<>();
        if (!labels.isEmpty()) {
            query.put("labelSelector", join(labels, LabelSelector::parse));
        }
        if (!fields.isEmpty()) {
            query.put("fieldSelector", join(fields, Scope::requireNoOpenEscape));
        }
        return query;
    }

    /** Returns the key that identifies an object among those of its kind. */
    public static String key(String namespace, String name) {
        return namespace.isEmpty() ? name : namespace + "/" + name;
    }

    public static String key(Tree object) {
        return key(object.string("metadata", "namespace"), object.string("metadata", "name"));
    }

    /** Names one object for a message, as in "Machine lab/a". */
    public String subject(String name) {
        return type.kind() + " " + key(namespace, name);
    }

    /** Names the whole scope for a message. */
    public String subject() {
        return type.plural() + (namespace.isEmpty() ? "" : " in " + namespace);
    }
}
