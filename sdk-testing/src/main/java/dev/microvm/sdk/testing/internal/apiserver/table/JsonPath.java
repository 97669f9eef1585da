package dev.microvm.sdk.testing.internal.apiserver.table;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The JSONPath of printer columns: fields, indexes, wildcards and filters that compare one field. */
public final class JsonPath {
    private static final Pattern STEP = Pattern.compile(
            "\\.(?<wild>\\*)|\\[(?<all>\\*|:)]"
                    + "|\\.(?<field>(?:\\\\.|[^.\\[\\\\\\s])*+)"
                    + "|\\[(?<index>-?\\d{1,9}):?]"
                    + "|\\['(?<quoted>[^']*+)']"
                    + "|\\[\\?\\(\\s*@(?<left>[^=!\\s)]*+)\\s*(?:(?<operator>[=!]=)\\s*['\"]?(?<right>[^'\")]*+)['\"]?\\s*)?\\)]");

    private final List<Function<Object, Stream<?>>> steps = new ArrayList<>();

    private JsonPath() {}

    /** Returns nothing for a path with syntax beyond that. */
    public static Optional<JsonPath> parse(String text) {
        JsonPath path = new JsonPath();
        for (Matcher step = STEP.matcher(text);
                step.regionStart() < text.length();
                step.region(step.end(), text.length())) {
            if (!step.lookingAt()) {
                return Optional.empty();
            }
            path.steps.add(compile(step));
        }
        return Optional.of(path);
    }

    /** Returns the first value that the path finds, or null. */
    public @Nullable Object first(Object root) {
        Stream<?> found = Stream.of(root);
        for (Function<Object, Stream<?>> step : steps) {
            found = found.flatMap(step).filter(Objects::nonNull);
        }
        return found.findFirst().orElse(null);
    }

    private static Function<Object, Stream<?>> compile(Matcher step) {
        String name = step.group("field") != null ? step.group("field") : step.group("quoted");
        if (name != null) {
            String key = name.replaceAll("\\\\(.)", "$1");
            return value -> key.isEmpty()
                    ? Stream.of(value)
                    : Stream.ofNullable(value instanceof Tree tree ? tree.get(key) : null);
        }
        if (step.group("index") != null) {
            int index = Integer.parseInt(step.group("index"));
            return value -> value instanceof List<?> list && index < list.size() && index >= -list.size()
                    ? Stream.ofNullable(list.get(Math.floorMod(index, list.size())))
                    : Stream.empty();
        }
        if (step.group("left") == null) {
            return JsonPath::children;
        }
        Optional<JsonPath> left = parse(step.group("left"));
        String operator = step.group("operator");
        String right = step.group("right");
        return value -> children(value)
                .filter(item -> left.map(path -> path.first(item))
                        .filter(found -> operator == null || found.toString().equals(right) == operator.equals("=="))
                        .isPresent());
    }

    private static Stream<?> children(Object value) {
        Collection<?> children =
                value instanceof Tree tree ? tree.values() : value instanceof List<?> list ? list : List.of();
        return children.stream().filter(Objects::nonNull);
    }
}
