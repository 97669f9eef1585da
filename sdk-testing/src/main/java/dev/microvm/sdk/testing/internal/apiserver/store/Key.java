package dev.microvm.sdk.testing.internal.apiserver.store;

/**
 * The address of a stored object.
 *
 * @param shelf the collection that it is in
 * @param path {@code namespace/name}, or the name alone
 */
public record Key(String shelf, String path) {
    public static Key of(String shelf, String namespace, String name) {
        return new Key(shelf, namespace.isEmpty() ? name : namespace + "/" + name);
    }

    public String namespace() {
        return path.substring(0, Math.max(0, path.indexOf('/')));
    }

    public String name() {
        return path.substring(path.indexOf('/') + 1);
    }
}
