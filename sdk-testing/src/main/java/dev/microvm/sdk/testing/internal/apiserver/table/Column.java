package dev.microvm.sdk.testing.internal.apiserver.table;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.GoText;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One column of a Table.
 *
 * @param definition its entry in {@code columnDefinitions}
 */
public record Column(Tree definition, Cell cell) {
    public static final Column NAME =
            text("Name", object -> object.string("metadata", "name")).with("format", "name");
    public static final Column AGE =
            of("Age", "string", (object, now) -> Ages.since(object.string("metadata", "creationTimestamp"), now));

    /** Finds an object's value for a column. */
    @FunctionalInterface
    public interface Cell {
        @Nullable
        Object of(Tree object, Instant now);
    }

    public static Column of(String name, String type, Cell cell) {
        return new Column(Tree.of("name", name, "type", type, "format", "", "description", "", "priority", 0), cell);
    }

    public static Column text(String name, Function<Tree, Object> cell) {
        return of(name, "string", (object, now) -> cell.apply(object));
    }

    /** Reads an entry of a CRD's {@code additionalPrinterColumns}. */
    public static Column declared(Tree source) {
        String type = source.string("type");
        Optional<JsonPath> path = JsonPath.parse(source.string("jsonPath"));
        return of(
                        source.string("name"),
                        type,
                        (object, now) -> convert(
                                type, path.map(found -> found.first(object)).orElse(null), now))
                .with("format", source.string("format"))
                .with(
                        "description",
                        source.getOrDefault(
                                "description",
                                "Custom resource definition column (in JSONPath format): " + source.string("jsonPath")))
                .with("priority", source.integer("priority").orElse(0));
    }

    /** Returns the same column, shown only by {@code -o wide}. */
    public Column wide() {
        return with("priority", 1);
    }

    private Column with(String field, @Nullable Object value) {
        return new Column(definition.with(field, value), cell);
    }

    private static @Nullable Object convert(String type, @Nullable Object value, Instant now) {
        return switch (type) {
            case "string" -> value == null || value instanceof String ? value : GoText.value(value);
            case "integer" -> value instanceof Number number ? number.longValue() : null;
            case "number" -> value instanceof Number ? value : null;
            case "boolean" -> value instanceof Boolean ? value : null;
            case "date" -> value instanceof String time ? Ages.since(time, now) : null;
            default -> null;
        };
    }
}
