package dev.microvm.sdk.model.internal.document.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads and writes tree values as JSON. When a key repeats, the last value wins. */
public final class Json {
    private static final JsonFactory FACTORY = new JsonFactory();

    private Json() {}

    /**
     * Reads one value of any type.
     *
     * @throws MalformedJsonException if the bytes hold anything else
     */
    public static @Nullable Object read(byte[] json) {
        return read(json, null);
    }

    /**
     * Reads one value of any type, and adds the path of each repeated key to a collection.
     *
     * @throws MalformedJsonException if the bytes hold anything else
     */
    public static @Nullable Object read(byte[] json, @Nullable Collection<String> repeated) {
        try (JsonParser parser = FACTORY.createParser(json)) {
            return readWhole(parser, repeated);
        } catch (IOException e) {
            throw new MalformedJsonException("not JSON: the encoding is unknown");
        }
    }

    /**
     * Reads one object.
     *
     * @throws MalformedJsonException if the bytes hold anything else
     */
    public static Tree readTree(byte[] json) {
        if (read(json) instanceof Tree tree) {
            return tree;
        }
        throw new MalformedJsonException("not a JSON object");
    }

    public static Tree readTree(String json) {
        return readTree(json.getBytes(UTF_8));
    }

    public static byte[] toBytes(@Nullable Object value) {
        return write(value, false);
    }

    public static String toText(@Nullable Object value) {
        return new String(write(value, false), UTF_8);
    }

    /** Writes one value to a line, indented by two spaces for each level. */
    public static String toPrettyText(@Nullable Object value) {
        return new String(write(value, true), UTF_8);
    }

    private static @Nullable Object readWhole(JsonParser parser, @Nullable Collection<String> repeated) {
        try {
            Object value = readValue(parser, parser.nextToken(), repeated);
            if (parser.nextToken() != null) {
                throw malformed("more text follows the value", parser);
            }
            return value;
        } catch (StreamConstraintsException e) {
            throw malformed("nested too deeply, or a value is too long", parser);
        } catch (IOException e) {
            // Jackson's message quotes the input, which may be a secret.
            throw malformed("unexpected or missing text", parser);
        }
    }

    /** Reads the value that starts at a parser's current token. */
    public static @Nullable Object readValue(
            JsonParser parser, @Nullable JsonToken token, @Nullable Collection<String> repeated) throws IOException {
        if (token == null) {
            throw malformed("the text ends too soon", parser);
        }
        return switch (token) {
            case START_OBJECT -> {
                Tree.Builder object = Tree.builder();
                for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                    if (repeated != null && object.containsKey(key)) {
                        repeated.add(path(parser.getParsingContext()).replaceFirst("^\\.", ""));
                    }
                    object.put(key, readValue(parser, parser.nextToken(), repeated));
                }
                yield object.build();
            }
            case START_ARRAY -> {
                List<@Nullable Object> items = new ArrayList<>(4);
                for (JsonToken next = parser.nextToken(); next != JsonToken.END_ARRAY; next = parser.nextToken()) {
                    items.add(readValue(parser, next, repeated));
                }
                yield Tree.listOf(items);
            }
            case VALUE_STRING -> parser.getText();
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> readNumber(parser, token);
            case VALUE_TRUE -> true;
            case VALUE_FALSE -> false;
            case VALUE_NULL -> null;
            default -> throw malformed("unexpected text", parser);
        };
    }

    private static String path(JsonStreamContext at) {
        return at.inRoot()
                ? ""
                : path(at.getParent()) + (at.inArray() ? "[" + at.getCurrentIndex() + "]" : "." + at.getCurrentName());
    }

    /** Like the API server, reads a whole number that is too large for 64 bits as a floating-point one. */
    private static Object readNumber(JsonParser parser, JsonToken token) throws IOException {
        if (token == JsonToken.VALUE_NUMBER_INT && parser.getNumberType() != JsonParser.NumberType.BIG_INTEGER) {
            return parser.getLongValue();
        }
        double number = parser.getDoubleValue();
        if (!Double.isFinite(number)) {
            throw malformed("a number is out of range", parser);
        }
        return number;
    }

    private static MalformedJsonException malformed(String what, JsonParser parser) {
        JsonLocation at = parser.currentLocation();
        return new MalformedJsonException(
                "not JSON at line " + at.getLineNr() + ", column " + at.getColumnNr() + ": " + what);
    }

    private static byte[] write(@Nullable Object value, boolean pretty) {
        Output bytes = new Output();
        try (JsonGenerator out = FACTORY.createGenerator(bytes)) {
            if (pretty) {
                DefaultIndenter indenter = new DefaultIndenter("  ", "\n");
                out.setPrettyPrinter(new DefaultPrettyPrinter(Separators.createDefaultInstance()
                                .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                                .withObjectEmptySeparator("")
                                .withArrayEmptySeparator(""))
                        .withObjectIndenter(indenter)
                        .withArrayIndenter(indenter));
            }
            writeValue(out, Tree.freeze(value));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.take();
    }

    private static void writeValue(JsonGenerator out, @Nullable Object value) throws IOException {
        if (value instanceof String text) {
            out.writeString(text);
        } else if (value instanceof Tree tree) {
            out.writeStartObject();
            for (int i = 0; i < tree.size(); i++) {
                FieldNames.write(out, tree.keyAt(i));
                writeValue(out, tree.valueAt(i));
            }
            out.writeEndObject();
        } else if (value instanceof TreeList items) {
            out.writeStartArray();
            for (int i = 0; i < items.size(); i++) {
                writeValue(out, items.get(i));
            }
            out.writeEndArray();
        } else if (value instanceof Long number) {
            out.writeNumber(number);
        } else if (value instanceof Double number) {
            out.writeNumber(number);
        } else if (value instanceof Boolean flag) {
            out.writeBoolean(flag);
        } else {
            out.writeNull();
        }
    }

    /** The generator has a buffer of its own, so a small document arrives in one piece and needs no second copy. */
    private static final class Output extends ByteArrayOutputStream {
        Output() {
            super(0);
        }

        byte[] take() {
            return count == buf.length ? buf : toByteArray();
        }
    }
}
