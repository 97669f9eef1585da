package dev.microvm.sdk.generator;

import com.palantir.javapoet.ClassName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Follows the names in a schema file, and keeps what is in the chosen editions.
 *
 * <p>A CRD is made from one edition. A model that serves several gets the fields of them all.
 */
final class Resolver {
    private static final String ABOUT = " -- ";

    private final SchemaFile file;
    private final @Nullable Resolver shared;
    private final List<String> chosen;
    private final Map<String, Type> resolved = new LinkedHashMap<>();

    Resolver(SchemaFile file, @Nullable SchemaFile shared, List<String> chosen) {
        this.file = file;
        this.shared = shared == null ? null : new Resolver(shared, null, List.of());
        this.chosen = chosen;
    }

    List<Kind> kinds() {
        Section kinds = file.table("kinds");
        return kinds.keys().stream()
                .map(name -> within(name, () -> kind(name, kinds.section(name))))
                .toList();
    }

    /** Returns this file's shapes and enumerations that have been reached so far. */
    List<Type> reached() {
        return List.copyOf(resolved.values());
    }

    /** Returns the shape or enumeration with this name. */
    Type named(String name) {
        Type type = resolved.get(name);
        if (type != null) {
            return type;
        }
        Optional<String> shape = keyOf(file.table("shapes"), name);
        if (shape.isPresent()) {
            Section definition = file.table("shapes").section(shape.get());
            type = within(name, () -> {
                definition.allowOnly("about", "is", "with", "fields");
                return shape(name, definition);
            });
        } else if (!file.table("enums").text(name).isEmpty()) {
            type = within(name, () -> enumeration(name));
        } else if (shared != null) {
            return shared.named(name);
        } else {
            throw new SchemaException("there is no type \"" + name + "\"");
        }
        resolved.put(name, type);
        return type;
    }

    String pattern(String name) {
        String pattern = file.table("patterns").text(name);
        if (!pattern.isEmpty()) {
            return pattern;
        }
        if (shared == null) {
            throw new SchemaException("there is no pattern \"" + name + "\"");
        }
        return shared.pattern(name);
    }

    /** Returns the words that are in the chosen editions, without their marks, and with traits spelt out. */
    List<String> select(List<String> words) {
        List<String> selected = new ArrayList<>();
        for (String word : words) {
            Editions.Marked marked = file.editions().mark(word);
            if (marked.isInAny(chosen)) {
                List<String> trait = file.table("traits").words(marked.text());
                selected.addAll(trait.isEmpty() ? List.of(marked.text()) : select(trait));
            }
        }
        return selected;
    }

    private Kind kind(String name, Section definition) {
        definition.allowOnly("about", "group", "shortNames", "categories", "scale", "columns", "fields");
        return new Kind(
                shape(name, definition),
                definition.requiredText("group"),
                definition.words("shortNames"),
                definition.words("categories"),
                definition.text("scale").equals("true"),
                keyOf(definition, "columns").map(definition::lines).orElse(List.of()));
    }

    private Type.Shape shape(String name, Section definition) {
        List<Section> parts = new ArrayList<>(List.of(definition.section("fields")));
        for (String group : select(definition.words("with"))) {
            if (!file.table("groups").keys().contains(group)) {
                throw new SchemaException("there is no group \"" + group + "\"");
            }
            parts.add(file.table("groups").section(group));
        }
        Map<String, Field> fields = new LinkedHashMap<>();
        for (Section part : parts) {
            for (String key : part.keys()) {
                Editions.Marked marked = file.editions().mark(key);
                if (marked.isInAny(chosen)
                        && fields.put(marked.text(), within(key, () -> field(marked, part.text(key)))) != null) {
                    throw new SchemaException("the field " + marked.text() + " is defined twice");
                }
            }
        }
        return new Type.Shape(
                className(name),
                definition.requiredText("about"),
                definition.words("is").contains("atomic"),
                List.copyOf(fields.values()));
    }

    private Field field(Editions.Marked name, String line) {
        String about = about(line);
        if (chosen.size() > 1 && !name.editions().isEmpty()) {
            about += " The provider has this field " + file.editions().describe(name.editions()) + ".";
        }
        return new Field(name.text(), new UseParser(this).parse(definition(line)), about);
    }

    private Type.Enumeration enumeration(String name) {
        String line = file.table("enums").text(name);
        return new Type.Enumeration(className(name), about(line), select(Section.wordsOf(definition(line))));
    }

    private ClassName className(String name) {
        return ClassName.get(file.javaPackage(chosen), name);
    }

    private Optional<String> keyOf(Section section, String name) {
        return section.keys().stream()
                .filter(key -> {
                    Editions.Marked marked = file.editions().mark(key);
                    return marked.text().equals(name) && marked.isInAny(chosen);
                })
                .findFirst();
    }

    private static String definition(String line) {
        return line.substring(0, divider(line));
    }

    private static String about(String line) {
        return line.substring(divider(line) + ABOUT.length());
    }

    private static int divider(String line) {
        int position = line.indexOf(ABOUT);
        if (position < 0) {
            throw new SchemaException("a description should follow \"" + ABOUT + "\"");
        }
        return position;
    }

    private static <T> T within(String place, Supplier<T> work) {
        try {
            return work.get();
        } catch (SchemaException e) {
            throw new SchemaException(place + ": " + e.getMessage());
        }
    }
}
