package dev.microvm.sdk.model.internal.clusterapi.admission;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Scalars;
import dev.microvm.sdk.model.internal.kubernetes.catalog.BundledCrds;
import dev.microvm.sdk.model.internal.kubernetes.meta.ApiVersions;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import dev.microvm.sdk.model.internal.kubernetes.meta.GoDurations;
import dev.microvm.sdk.model.internal.kubernetes.meta.GoText;
import dev.microvm.sdk.model.internal.kubernetes.meta.Timestamps;
import dev.microvm.sdk.model.internal.kubernetes.schema.CustomSchema;
import dev.microvm.sdk.model.internal.kubernetes.schema.Formats;
import dev.microvm.sdk.model.internal.kubernetes.schema.Schema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reproduces what happens to a spec when a webhook reads it into Go structs and writes it out again. Most empty values
 * are dropped, some missing ones are filled in, and durations and times get their standard form. A value that Go cannot
 * read, or a field that the bundled schema lacks, is left as it is.
 */
final class GoRoundTrip {
    private static final Map<String, Schema> SCHEMAS = new ConcurrentHashMap<>();
    private static final Pattern TOKEN = Pattern.compile("[a-z0-9]{6}\\.[a-z0-9]{16}");

    /**
     * An object after the round trip.
     *
     * @param unreadable the values that would have made the webhook refuse it, each with Go's message as its detail
     */
    record Result(Tree object, List<FieldError> unreadable) {}

    private final Layout layout;
    private final List<FieldError> unreadable = new ArrayList<>(0);

    private GoRoundTrip(Layout layout) {
        this.layout = layout;
    }

    static Result of(Kind kind, Layout layout, Tree object) {
        Schema spec = SCHEMAS.computeIfAbsent(kind.apiVersion(layout) + kind, unused -> specSchema(kind, layout));
        GoRoundTrip trip = new GoRoundTrip(layout);
        Object written = trip.value(spec, kind.kind(), object.get("spec"), FieldPath.of("spec"));
        boolean dropped = layout == Layout.V1BETA2 && isEmpty(spec, object.get("spec"), written);
        return new Result(dropped ? object.without("spec") : object.with("spec", written), trip.unreadable);
    }

    /**
     * Returns the object as a v1beta2 webhook returns it. The webhook restores each field that the round trip alone
     * dropped, except inside an object that was empty until it got a default.
     */
    static @Nullable Object keepingOmitted(@Nullable Object sent, @Nullable Object read, @Nullable Object defaulted) {
        if (sent instanceof Tree original && defaulted instanceof Tree result) {
            Tree.Builder kept = result.toBuilder();
            original.forEach((key, value) -> {
                if (result.containsKey(key)) {
                    kept.put(
                            key,
                            keepingOmitted(value, read instanceof Tree tree ? tree.get(key) : null, result.get(key)));
                } else if (read != null) {
                    kept.put(key, value);
                }
            });
            return kept.build();
        }
        if (sent instanceof List<?> original && defaulted instanceof List<?> result) {
            // No default of v1beta2 lies inside a list.
            return IntStream.range(0, result.size())
                    .mapToObj(i -> keepingOmitted(original.get(i), result.get(i), result.get(i)))
                    .toList();
        }
        return defaulted;
    }

    private static Schema specSchema(Kind kind, Layout layout) {
        List<Tree> crds = kind == Kind.MICROVM_CLUSTER
                ? BundledCrds.provider(Collections.max(ProviderRelease.known()))
                : BundledCrds.clusterApi(layout.version());
        return crds.stream()
                .filter(crd -> crd.string("spec", "names", "kind").equals(kind.kind()))
                .flatMap(crd -> CustomSchema.of(crd, ApiVersions.version(kind.apiVersion(layout))).stream())
                .map(schema -> requireNonNull(schema.root().property("spec")))
                .findFirst()
                .orElseThrow();
    }

    /**
     * Round-trips one value. A null argument means that no value was sent, and a null result means that Go writes null.
     */
    private @Nullable Object value(Schema schema, String name, @Nullable Object sent, FieldPath path) {
        Object value = sent == null ? zero(schema, name) : Scalars.wholeIfPossible(sent);
        if (value == null || schema.preservesUnknownFields()) {
            return value;
        }
        if (!fits(schema, value)) {
            return refuse(path, value, "json: cannot unmarshal " + jsonType(value) + " into Go struct field " + path);
        }
        if (value instanceof Tree object) {
            return schema.isOpenMap() ? entries(schema, object, path) : fields(schema, name, object, path);
        }
        if (value instanceof List<?> list) {
            List<@Nullable Object> items = new ArrayList<>();
            list.forEach(
                    item -> items.add(value(requireNonNull(schema.items()), name, item, path.index(items.size()))));
            return items;
        }
        if (name.equals("divisor")) {
            return value.toString();
        }
        return value instanceof String text ? text(schema, name, text, path) : value;
    }

    private Tree entries(Schema schema, Tree map, FieldPath path) {
        Tree.Builder written = Tree.builder();
        map.forEach(
                (key, value) -> written.put(key, value(requireNonNull(schema.field(key)), "", value, path.child(key))));
        return written.build();
    }

    private Tree fields(Schema schema, String parent, Tree object, FieldPath path) {
        Tree.Builder written = Tree.builder();
        object.forEach((name, sent) -> {
            Schema field = schema.property(name);
            if (field == null) {
                written.put(name, sent);
            } else if (sent != null) {
                int faults = unreadable.size();
                Object value = value(field, name, sent, path.child(name));
                if (unreadable.size() > faults
                        || !isEmpty(field, sent, value)
                        || GoFields.keepsEmpty(layout, parent, name, field)
                        || GoFields.isAlwaysWritten(layout, parent, name, schema)) {
                    written.put(name, value);
                }
            }
        });
        for (String name : schema.propertyNames()) {
            if (object.get(name) == null && GoFields.isAlwaysWritten(layout, parent, name, schema)) {
                Object zero = value(requireNonNull(schema.property(name)), name, null, path.child(name));
                if (zero != null) {
                    written.put(name, zero);
                }
            }
        }
        return written.build();
    }

    private Object text(Schema schema, String name, String text, FieldPath path) {
        if (GoFields.isDuration(name)) {
            return GoDurations.parse(text)
                    .<Object>map(GoDurations::format)
                    .orElseGet(() -> refuse(path, text, GoDurations.fault(text)));
        }
        if (schema.format().equals("date-time")) {
            return Timestamps.parse(text)
                    .<Object>map(Timestamps::format)
                    .orElseGet(() -> refuse(
                            path, text, "parsing time " + GoText.quote(text) + " as \"2006-01-02T15:04:05Z07:00\""));
        }
        if (schema.format().equals("byte")) {
            return Formats.standardBase64(text)
                    .orElseGet(() -> refuse(path, text, "illegal base64 data").toString());
        }
        if (name.equals("token")
                && path.steps().contains("bootstrapTokens")
                && !TOKEN.matcher(text).matches()) {
            // The real message shows the token, which may be a secret with one wrong letter.
            return refuse(
                    path,
                    text,
                    "the bootstrap token was not of the form " + GoText.quote("\\A([a-z0-9]{6})\\.([a-z0-9]{16})\\z"));
        }
        return text;
    }

    private Object refuse(FieldPath path, Object value, String message) {
        unreadable.add(FieldError.forbidden(path, message));
        return value;
    }

    private static @Nullable Object zero(Schema schema, String name) {
        return switch (schema.type()) {
            case "string" -> GoFields.isDuration(name) ? "0s" : "";
            case "integer" -> 0L;
            case "boolean" -> false;
            case "object" -> Tree.EMPTY;
            default -> schema.isIntOrString() ? 0L : null;
        };
    }

    /**
     * Tells whether Go treats a value as empty. A struct that was given an empty list or map is not empty, although
     * none of its fields is written.
     */
    private static boolean isEmpty(Schema schema, @Nullable Object sent, @Nullable Object written) {
        if (written instanceof Tree object && schema.type().equals("object")) {
            return object.isEmpty() && !(sent instanceof Tree given && holdsCollection(schema, given));
        }
        return written instanceof List<?> list
                ? list.isEmpty() && schema.items() != null
                : Objects.equals(written, zero(schema, ""));
    }

    private static boolean holdsCollection(Schema schema, Tree object) {
        return object.keySet().stream()
                .filter(name -> object.get(name) != null)
                .map(schema::property)
                .anyMatch(field -> field != null && (field.isOpenMap() || field.items() != null));
    }

    private static boolean fits(Schema schema, Object value) {
        if (value instanceof Long number) {
            return (schema.isIntOrString() || schema.type().equals("integer"))
                    && (schema.format().equals("int64") || number == number.intValue());
        }
        return schema.isIntOrString() ? value instanceof String : schema.type().startsWith(jsonType(value));
    }

    private static String jsonType(Object value) {
        if (value instanceof Tree || value instanceof List) {
            return value instanceof Tree ? "object" : "array";
        }
        return value instanceof String ? "string" : value instanceof Boolean ? "bool" : "number";
    }
}
