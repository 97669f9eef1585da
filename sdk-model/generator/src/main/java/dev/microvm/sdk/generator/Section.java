package dev.microvm.sdk.generator;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.representer.Representer;
import org.yaml.snakeyaml.resolver.Resolver;

/** A mapping in a schema file, in which every scalar is text. */
record Section(Map<?, ?> entries) {
    static Section read(Path file) throws IOException {
        LoaderOptions options = new LoaderOptions();
        options.setAllowDuplicateKeys(false);
        DumperOptions unused = new DumperOptions();
        Resolver textOnly = new Resolver() {
            @Override
            protected void addImplicitResolvers() {}
        };
        Yaml yaml = new Yaml(new SafeConstructor(options), new Representer(unused), unused, options, textOnly);
        return new Section(yaml.load(Files.readString(file)));
    }

    List<String> keys() {
        return entries.keySet().stream().map(String::valueOf).toList();
    }

    /** Refuses a key that is not among these, with or without an edition mark. */
    void allowOnly(String... allowed) {
        for (String key : keys()) {
            if (!List.of(allowed).contains(key.replaceFirst("@.*", ""))) {
                throw new SchemaException("\"" + key + "\" is not one of " + List.of(allowed));
            }
        }
    }

    Section section(String key) {
        return new Section(get(key, Map.class, Map.of()));
    }

    /** Returns the text under a key, which is empty if the key is missing. */
    String text(String key) {
        return get(key, String.class, "");
    }

    String requiredText(String key) {
        if (text(key).isEmpty()) {
            throw new SchemaException("\"" + key + "\" is missing");
        }
        return text(key);
    }

    List<String> words(String key) {
        return wordsOf(text(key));
    }

    List<String> lines(String key) {
        List<?> lines = get(key, List.class, List.of());
        return lines.stream().map(String::valueOf).toList();
    }

    static List<String> wordsOf(String text) {
        return text.isBlank() ? List.of() : List.of(text.strip().split(" +"));
    }

    private <T> T get(String key, Class<T> type, T absent) {
        Object value = entries.get(key);
        if (value != null && !type.isInstance(value)) {
            throw new SchemaException("\"" + key + "\" should be a " + type.getSimpleName());
        }
        return value == null ? absent : type.cast(value);
    }
}
