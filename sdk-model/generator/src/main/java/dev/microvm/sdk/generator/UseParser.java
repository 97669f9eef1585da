package dev.microvm.sdk.generator;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a type and its modifiers, as in {@code list<string 1..43> ..100 required}. */
record UseParser(Resolver resolver) {
    private static final Pattern CONTAINER = Pattern.compile("(list|map|open)<(.+)>([^>]*)");
    private static final Pattern BOUNDS = Pattern.compile("(\\d*)\\.\\.(\\d*)");

    Use parse(String text) {
        Matcher container = CONTAINER.matcher(text);
        if (container.matches()) {
            String inner = container.group(2);
            Type type = switch (container.group(1)) {
                case "list" -> new Type.ListOf(parse(inner));
                case "map" -> new Type.MapOf(parse(inner));
                default -> new Type.Open(() -> resolver.named(inner));
            };
            return modified(type, Section.wordsOf(container.group(3)));
        }
        List<String> words = Section.wordsOf(text);
        return modified(type(words.get(0)), words.subList(1, words.size()));
    }

    private Type type(String word) {
        for (Type.Scalar scalar : Type.Scalar.values()) {
            if (scalar.word.equals(word)) {
                return scalar;
            }
        }
        return resolver.named(word);
    }

    private Use modified(Type type, List<String> modifiers) {
        Set<String> flags = new HashSet<>();
        Map<String, String> settings = new HashMap<>();
        for (String modifier : resolver.select(modifiers)) {
            Matcher bounds = BOUNDS.matcher(modifier);
            String[] setting = modifier.split("=", 2);
            if (bounds.matches()) {
                putUnlessEmpty(settings, "min", bounds.group(1));
                putUnlessEmpty(settings, "max", bounds.group(2));
            } else if (setting.length == 2 && Use.SETTINGS.contains(setting[0])) {
                settings.put(setting[0], setting[0].equals("pattern") ? resolver.pattern(setting[1]) : setting[1]);
            } else if (Use.FLAGS.contains(modifier)) {
                flags.add(modifier);
            } else {
                throw new SchemaException("there is no modifier \"" + modifier + "\"");
            }
        }
        return new Use(type, flags, settings);
    }

    private static void putUnlessEmpty(Map<String, String> settings, String name, String value) {
        if (!value.isEmpty()) {
            settings.put(name, value);
        }
    }
}
