package dev.microvm.sdk.generator;

import com.palantir.javapoet.JavaFile;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The types of one Java package.
 *
 * @param metadata the field that every kind starts with
 */
record Model(String version, List<Kind> kinds, List<Type> types, Field metadata) {
    static Model shared(SchemaFile shared) {
        Resolver resolver = new Resolver(shared, null, List.of());
        shared.table("shapes").keys().forEach(resolver::named);
        return new Model("", List.of(), resolver.reached(), metadata(resolver));
    }

    static List<Model> of(SchemaFile family, SchemaFile shared) {
        List<String> editions = family.editions().names();
        Stream<List<String>> choices =
                family.hasOneModel() ? Stream.of(editions) : editions.stream().map(List::of);
        return choices.map(chosen -> {
                    Resolver resolver = new Resolver(family, shared, chosen);
                    List<Kind> kinds = resolver.kinds();
                    return new Model(family.version(chosen.get(0)), kinds, resolver.reached(), metadata(resolver));
                })
                .toList();
    }

    private static Field metadata(Resolver resolver) {
        return new Field(
                "metadata", new UseParser(resolver).parse("ObjectMeta"), "Its name, namespace, labels and owners.");
    }

    List<JavaFile> sources() {
        List<JavaFile> sources = new ArrayList<>();
        for (Kind kind : kinds) {
            sources.add(ResourceSource.of(kind, version, metadata));
        }
        for (Type type : types) {
            if (type instanceof Type.Shape shape) {
                sources.add(ShapeSource.of(shape));
            } else if (type instanceof Type.Enumeration enumeration) {
                sources.add(EnumerationSource.of(enumeration));
            }
        }
        return sources;
    }
}
