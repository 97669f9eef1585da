package dev.microvm.sdk.model;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.codec.TypeFields;
import dev.microvm.sdk.model.internal.kubernetes.meta.ApiVersions;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Says where a kind is served and which class holds its objects.
 *
 * <p>Each generated model has one as its {@code TYPE}, {@link ResourceTypes} has the common built-in kinds, and
 * {@link #of} describes any other.
 *
 * @param <T> the class of the objects
 */
public final class ResourceType<T extends Resource> {
    private static final Pattern API_VERSION = Pattern.compile("([a-z0-9][-a-z0-9.]*/)?[a-z0-9][-a-z0-9]*");
    private static final Pattern PLURAL = Pattern.compile("[a-z0-9][-a-z0-9]*");

    private final String apiVersion;
    private final String kind;
    private final String plural;
    private final boolean namespaced;
    private final Class<T> model;
    private final Function<Map<String, ?>, T> reader;

    private ResourceType(
            String apiVersion,
            String kind,
            String plural,
            boolean namespaced,
            Class<T> model,
            Function<Map<String, ?>, T> reader) {
        this.apiVersion = apiVersion;
        this.kind = requireNonNull(kind, "kind");
        this.plural = plural;
        this.namespaced = namespaced;
        this.model = requireNonNull(model, "model");
        this.reader = requireNonNull(reader, "reader");
    }

    /**
     * Describes a namespaced kind, such as {@code of("apps/v1", "Deployment", "deployments")}.
     *
     * @throws IllegalArgumentException if no API server could serve this version or plural
     */
    public static ResourceType<Unstructured> of(String apiVersion, String kind, String plural) {
        if (!API_VERSION.matcher(apiVersion).matches()) {
            throw new IllegalArgumentException("An apiVersion reads like v1 or apps/v1, not \"" + apiVersion + '"');
        }
        if (!PLURAL.matcher(plural).matches()) {
            throw new IllegalArgumentException("A plural reads like deployments, not \"" + plural + '"');
        }
        return new ResourceType<>(apiVersion, kind, plural, true, Unstructured.class, Unstructured::fromTree);
    }

    /** Returns a copy for a kind whose objects have no namespace. */
    public ResourceType<T> clusterScoped() {
        return new ResourceType<>(apiVersion, kind, plural, false, model, reader);
    }

    /** Returns a copy whose objects are of another class, made from documents by {@code reader}. */
    public <R extends Resource> ResourceType<R> withModel(Class<R> model, Function<Map<String, ?>, R> reader) {
        return new ResourceType<>(apiVersion, kind, plural, namespaced, model, reader);
    }

    /** Returns a copy whose objects are {@link Unstructured}. */
    public ResourceType<Unstructured> unstructured() {
        return withModel(Unstructured.class, Unstructured::fromTree);
    }

    /** Returns the group and version, such as {@code apps/v1}. */
    public String apiVersion() {
        return apiVersion;
    }

    /** Returns the group, which is empty for the core kinds. */
    public String group() {
        return ApiVersions.group(apiVersion);
    }

    /** Returns the version without the group. */
    public String version() {
        return ApiVersions.version(apiVersion);
    }

    /** Returns the kind, such as {@code Deployment}. */
    public String kind() {
        return kind;
    }

    /** Returns the name of the kind in URLs, such as {@code deployments}. */
    public String plural() {
        return plural;
    }

    /** Tells whether objects of this kind live in a namespace. */
    public boolean namespaced() {
        return namespaced;
    }

    /** Tells whether an object has this type's apiVersion and kind. */
    public boolean matches(Resource resource) {
        return kind.equals(resource.kind()) && apiVersion.equals(resource.apiVersion());
    }

    /**
     * Reads a document as this type, filling in {@code apiVersion} and {@code kind} where they are missing.
     *
     * @throws IllegalArgumentException if the document names another apiVersion or kind
     */
    public T fromTree(Map<String, ?> document) {
        return reader.apply(TypeFields.complete(Tree.from(document), apiVersion, kind));
    }

    /**
     * Returns an object as this type's class, converting it if it is held in another.
     *
     * @throws IllegalArgumentException if the object has another apiVersion or kind
     */
    public T convert(Resource resource) {
        return model.isInstance(resource) && matches(resource) ? model.cast(resource) : fromTree(resource.toTree());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ResourceType<?> that
                && apiVersion.equals(that.apiVersion)
                && kind.equals(that.kind)
                && plural.equals(that.plural)
                && namespaced == that.namespaced
                && model.equals(that.model);
    }

    @Override
    public int hashCode() {
        return 31 * apiVersion.hashCode() + kind.hashCode();
    }

    @Override
    public String toString() {
        return kind + " (" + apiVersion + ")";
    }
}
