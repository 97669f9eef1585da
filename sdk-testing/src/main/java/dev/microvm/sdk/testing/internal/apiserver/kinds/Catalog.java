package dev.microvm.sdk.testing.internal.apiserver.kinds;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.testing.internal.apiserver.wire.GroupName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The kinds that one server has at the moment. Thread-safe. */
public final class Catalog {
    private static final Map<String, Kind> BUILT_IN = new LinkedHashMap<>();

    static {
        BuiltinKinds.ALL.forEach(kind -> BUILT_IN.put(kind.names().resource().toString(), kind));
    }

    /** The versions of each CRD, by its name. */
    private final Map<String, List<CustomKind>> custom = new ConcurrentHashMap<>();

    public static boolean isBuiltIn(String group) {
        return BuiltinKinds.ALL.stream().anyMatch(kind -> kind.names().group().equals(group));
    }

    /** Finds a kind that is served. */
    public @Nullable Kind find(String group, String version, String plural) {
        String shelf = new GroupName(group, plural).toString();
        Kind builtIn = BUILT_IN.get(shelf);
        if (builtIn != null) {
            return builtIn.names().version().equals(version)
                            && builtIn.names().group().equals(group)
                    ? builtIn
                    : null;
        }
        for (CustomKind kind : custom.getOrDefault(shelf, List.of())) {
            if (kind.isServed()
                    && kind.names().version().equals(version)
                    && kind.names().plural().equals(plural)) {
                return kind;
            }
        }
        return null;
    }

    /** Finds the kind that an owner reference names. */
    public Optional<Kind> findByKind(String apiVersion, String name) {
        return served().filter(kind -> kind.names().kind().equals(name)
                        && kind.names().apiVersion().equals(apiVersion))
                .findFirst();
    }

    /** Finds the version in which a collection's objects are stored, served or not. */
    public Optional<Kind> findByShelf(String shelf) {
        return Stream.<Kind>concat(
                        Stream.ofNullable(BUILT_IN.get(shelf))
                                .filter(kind -> kind.shelf().equals(shelf) && !kind.has(Kind.Trait.REVIEW)),
                        custom.getOrDefault(shelf, List.of()).stream().filter(CustomKind::isStorage))
                .findFirst();
    }

    /** Returns one kind for each collection in the store. */
    public List<Kind> stored() {
        return Stream.concat(
                        BUILT_IN.keySet().stream(), custom.keySet().stream().sorted())
                .flatMap(shelf -> findByShelf(shelf).stream())
                .toList();
    }

    /** Returns every version that is served: the built-in kinds, then the others by name. */
    public Stream<Kind> served() {
        return Stream.concat(
                BuiltinKinds.ALL.stream(),
                new TreeMap<>(custom).values().stream().flatMap(List::stream).filter(CustomKind::isServed));
    }

    /** Tells whether a kind is still defined as it was when it was found. */
    public boolean isCurrent(Kind kind) {
        return !(kind instanceof CustomKind defined)
                || custom.getOrDefault(kind.shelf(), List.of()).contains(defined);
    }

    /** Serves an established CRD, in place of what it defined before. */
    public void define(Tree crd) {
        custom.compute(
                crd.string("metadata", "name"),
                (name, kinds) -> kinds != null && kinds.get(0).isDefinedBy(crd)
                        ? kinds
                        : crd.trees("spec", "versions").stream()
                                .map(version -> new CustomKind(crd, version))
                                .toList());
    }

    public void remove(String crdName) {
        custom.remove(crdName);
    }

    /** Removes all CRDs except the named ones. */
    public void retain(Set<String> crdNames) {
        custom.keySet().retainAll(crdNames);
    }
}
