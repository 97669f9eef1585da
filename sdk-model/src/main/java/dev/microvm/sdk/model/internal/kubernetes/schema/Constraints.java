package dev.microvm.sdk.model.internal.kubernetes.schema;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.tree.TreeList;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import dev.microvm.sdk.model.internal.kubernetes.meta.GoText;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Compiles the keywords that bound a single value, in the order in which the server reports them. */
final class Constraints {
    private Constraints() {}

    static List<Constraint> of(Tree source) {
        List<Constraint> all = new ArrayList<>(0);
        if (source.containsKey("maxLength") || source.containsKey("minLength") || source.containsKey("pattern")) {
            all.add(new Text(source));
        }
        String format = source.string("format");
        if (Formats.isChecked(format)) {
            all.add((value, path) -> value instanceof String text && !Formats.matches(format, text)
                    ? wrongType(path, format, text)
                    : null);
        }
        if (source.get("multipleOf") instanceof Number factor) {
            all.add((value, path) -> multipleOf(factor, value, path));
        }
        if (source.get("minimum") instanceof Number bound) {
            all.add(new Bound(bound, -1, source.isTrue("exclusiveMinimum")));
        }
        if (source.get("maximum") instanceof Number bound) {
            all.add(new Bound(bound, 1, source.isTrue("exclusiveMaximum")));
        }
        addSize(all, source.integer("minItems"), source.integer("maxItems"), "items");
        if (!source.list("enum").isEmpty()) {
            all.add(new Choice(source.list("enum")));
        }
        addSize(all, source.integer("minProperties"), source.integer("maxProperties"), "properties");
        return all;
    }

    static FieldError wrongType(FieldPath path, String expected, String found) {
        String detail = path + " in body must be of type " + expected + ": " + GoText.quote(found);
        return new FieldError(FieldError.Type.TYPE_INVALID, path, found, detail);
    }

    private static FieldError should(FieldPath path, Object value, String demand) {
        return FieldError.invalid(path, value, path + " in body should " + demand);
    }

    private static void addSize(List<Constraint> all, OptionalLong min, OptionalLong max, String unit) {
        if (min.isPresent() || max.isPresent()) {
            all.add(new Size(min.orElse(0), max.orElse(Long.MAX_VALUE), unit));
        }
    }

    private static @Nullable FieldError multipleOf(Number factor, @Nullable Object value, FieldPath path) {
        if (!(value instanceof Number number)) {
            return null;
        }
        Number step = asTypeOf(number, factor);
        if (step.doubleValue() <= 0) {
            return FieldError.invalid(
                    path, step, "factor MultipleOf declared for " + path + " must be positive: " + GoText.value(step));
        }
        double quotient = number.doubleValue() / step.doubleValue();
        boolean divides = number instanceof Long whole
                ? whole % step.longValue() == 0
                : Math.abs(quotient - Math.rint(quotient)) <= 1e-9 * Math.abs(quotient);
        return divides ? null : should(path, number, "be a multiple of " + GoText.value(step));
    }

    /** Converts a bound to the value's type, as the server does, so an integer is compared with a truncated bound. */
    private static Number asTypeOf(Number value, Number bound) {
        if (value instanceof Long) {
            return bound.longValue();
        }
        return bound.doubleValue();
    }

    /** A minimum if the sign is -1, a maximum if it is 1. */
    private record Bound(Number limit, int sign, boolean exclusive) implements Constraint {
        @Override
        public @Nullable FieldError check(@Nullable Object value, FieldPath path) {
            if (!(value instanceof Number number)) {
                return null;
            }
            int order = number instanceof Long whole
                    ? Long.compare(whole, limit.longValue())
                    : (int) Math.signum(number.doubleValue() - limit.doubleValue());
            if (order == -sign || (order == 0 && !exclusive)) {
                return null;
            }
            String relation = (sign < 0 ? "be greater than " : "be less than ") + (exclusive ? "" : "or equal to ");
            return should(path, number, relation + GoText.value(asTypeOf(number, limit)));
        }
    }

    private record Size(long min, long max, String unit) implements Constraint {
        @Override
        public @Nullable FieldError check(@Nullable Object value, FieldPath path) {
            long size;
            if (value instanceof TreeList list && unit.equals("items")) {
                size = list.size();
            } else if (value instanceof Tree tree && unit.equals("properties")) {
                size = tree.size();
            } else {
                return null;
            }
            if (size < min) {
                return should(path, size, "have at least " + min + " " + unit);
            }
            return size > max ? FieldError.tooMany(path, size, max) : null;
        }
    }

    private record Choice(List<@Nullable Object> allowed) implements Constraint {
        @Override
        public @Nullable FieldError check(@Nullable Object value, FieldPath path) {
            for (Object choice : allowed) {
                boolean sameNumber =
                        value instanceof Number a && choice instanceof Number b && a.doubleValue() == b.doubleValue();
                if (value != null && (sameNumber || value.equals(choice))) {
                    return null;
                }
            }
            List<String> names = new ArrayList<>();
            allowed.forEach(choice -> names.add(choice instanceof String text ? text : Json.toText(choice)));
            return FieldError.notSupported(path, value, names);
        }
    }

    /** Length and pattern, of which the server reports only the first that fails. */
    private static final class Text implements Constraint {
        private final long min;
        private final long max;
        private final String regex;
        private volatile @Nullable Pattern pattern;

        Text(Tree source) {
            min = source.integer("minLength").orElse(0);
            max = source.integer("maxLength").orElse(Long.MAX_VALUE);
            regex = source.string("pattern");
        }

        @Override
        public @Nullable FieldError check(@Nullable Object value, FieldPath path) {
            if (!(value instanceof String text)) {
                return null;
            }
            int length = text.codePointCount(0, text.length());
            if (length > max) {
                return FieldError.tooLong(path, max);
            }
            if (length < min) {
                return should(path, text, "be at least " + min + " chars long");
            }
            try {
                return regex.isEmpty() || pattern().matcher(text).find()
                        ? null
                        : should(path, text, "match '" + regex + "'");
            } catch (PatternSyntaxException e) {
                return should(path, text, "match '" + regex + ", but pattern is invalid: " + e.getMessage() + "'");
            }
        }

        private Pattern pattern() {
            Pattern compiled = pattern;
            if (compiled == null) {
                compiled = Pattern.compile(regex);
                pattern = compiled;
            }
            return compiled;
        }
    }
}
