package dev.microvm.sdk.generator;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One schema file together with the files that it includes. */
record SchemaFile(Section head, Map<String, Section> tables) {
    private static final List<String> TABLES = List.of("kinds", "shapes", "enums", "groups", "traits", "patterns");

    static SchemaFile read(Path file) throws IOException {
        Section head = Section.read(file);
        List<Section> parts = new ArrayList<>(List.of(head));
        for (String included : head.words("include")) {
            parts.add(Section.read(file.resolveSibling(included)));
        }
        Map<String, Section> tables = new HashMap<>();
        for (String table : TABLES) {
            Map<Object, Object> entries = new LinkedHashMap<>();
            for (Section part : parts) {
                part.section(table).entries().forEach((name, entry) -> {
                    if (entries.put(name, entry) != null) {
                        throw new SchemaException(name + " is defined twice among the " + table + " of " + file);
                    }
                });
            }
            tables.put(table, new Section(entries));
        }
        return new SchemaFile(head, tables);
    }

    Section table(String name) {
        return requireNonNull(tables.get(name));
    }

    Editions editions() {
        return new Editions(head.words("editions"));
    }

    /** Tells whether all editions serve one API version and share a model, or each is a version with its own. */
    boolean hasOneModel() {
        return editions().names().isEmpty() || !head.text("version").isEmpty();
    }

    String version(String edition) {
        return hasOneModel() ? head.text("version") : edition;
    }

    /** Returns the version of Cluster API's contract that an edition's CRDs are labelled with. */
    String contract(String edition) {
        return hasOneModel() ? head.requiredText("contract") : edition;
    }

    String javaPackage(List<String> editions) {
        String base = Names.MODEL + "." + head.requiredText("package");
        return hasOneModel() ? base : base + "." + editions.get(0);
    }
}
