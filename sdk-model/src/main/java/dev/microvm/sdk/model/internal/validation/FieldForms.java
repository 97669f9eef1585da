package dev.microvm.sdk.model.internal.validation;

import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.schema.Schema;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Shows how to write a field that was given as a list, a map or text where the schema has another of these. */
final class FieldForms {
    private static final int SHOWN = 3;
    private static final Pattern SPACE = Pattern.compile("\\s+");

    private FieldForms() {}

    /** Returns advice for the first field on a path that has the wrong form, if one has. */
    static Optional<String> advice(Subject subject, FieldPath path) {
        Schema schema = subject.served().orElseThrow().schema().root();
        Object value = subject.given();
        String name = "";
        for (Object step : path.steps()) {
            if (step instanceof Integer index && value instanceof List<?> items && index < items.size()) {
                schema = schema.items();
                value = items.get(index);
                name = "each item of " + name;
            } else if (value instanceof Tree fields) {
                name = step.toString();
                schema = schema.field(name);
                value = fields.get(name);
            } else {
                break;
            }
            if (schema == null || value == null) {
                break;
            }
            Optional<String> form = form(schema, value, !subject.is(Kind.SECRET));
            if (form.isPresent()) {
                return Optional.of("write " + name + " as " + form.get());
            }
        }
        return Optional.empty();
    }

    private static Optional<String> form(Schema schema, Object value, boolean mayQuote) {
        Schema item = schema.items();
        if (item != null && !(value instanceof List)) {
            return Optional.of(
                    value instanceof Tree entries && item.propertyNames().equals(Set.of("name", "value"))
                            ? "a list of names and values, as in "
                                    + example(entries.keySet().stream(), "{name: %s, value: \"...\"}", "[", "]")
                            : "a list, with '- ' before each item");
        }
        if (!schema.type().equals("object") || value instanceof Tree) {
            return Optional.empty();
        }
        return Optional.of(
                schema.isOpenMap()
                        ? "a map, as in " + example(mayQuote ? namesIn(value) : Stream.empty(), "%s: \"...\"", "{", "}")
                        : "'key: value' lines" + (value instanceof List ? ", with no '- ' before them" : ""));
    }

    /** Finds the names in a command line, or in a list of arguments. */
    private static Stream<String> namesIn(Object value) {
        Stream<?> arguments = value instanceof List<?> items ? items.stream() : SPACE.splitAsStream(value.toString());
        return arguments.map(argument -> argument instanceof Tree entry
                ? entry.string("name")
                : String.valueOf(argument).split("=", 2)[0].replaceFirst("^-+", ""));
    }

    private static String example(Stream<String> names, String entry, String open, String close) {
        List<String> shown = names.filter(name -> !name.isEmpty()).limit(SHOWN).toList();
        return (shown.isEmpty() ? Stream.of("key") : shown.stream())
                .map(entry::formatted)
                .collect(Collectors.joining(", ", open, close));
    }
}
