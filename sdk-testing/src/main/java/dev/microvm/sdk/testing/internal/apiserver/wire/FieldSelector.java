package dev.microvm.sdk.testing.internal.apiserver.wire;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A condition on fields, such as {@code metadata.name=a,type!=Warning}. All of its terms must hold. */
public record FieldSelector(List<Term> terms) {
    /** A comparison of one field with a text. */
    public record Term(String field, String value, boolean equal) {}

    /**
     * Reads the text form. Empty text selects everything.
     *
     * @throws IllegalArgumentException with the API server's message, if the text is malformed
     */
    public static FieldSelector parse(String text) {
        List<Term> terms = new ArrayList<>();
        for (String part : split(text)) {
            int equals = part.indexOf('=');
            if (equals < 0) {
                throw new IllegalArgumentException("invalid selector: '" + text + "'; can't understand '" + part + "'");
            }
            boolean negated = part.startsWith("!=", equals - 1);
            String value = part.substring(equals + (!negated && part.startsWith("==", equals) ? 2 : 1));
            Term term = new Term(part.substring(0, negated ? equals - 1 : equals), unescape(value), !negated);
            if (!term.field().isEmpty() || !term.value().isEmpty()) {
                terms.add(term);
            }
        }
        return new FieldSelector(List.copyOf(terms));
    }

    public boolean isEmpty() {
        return terms.isEmpty();
    }

    /** Tests an object, given the way to read each of its fields as text. */
    public boolean matches(Function<String, String> fields) {
        for (Term term : terms) {
            if (fields.apply(term.field()).equals(term.value()) != term.equal()) {
                return false;
            }
        }
        return true;
    }

    /** Returns the one value that the selector allows a field to have, if it demands one. */
    public Optional<String> exactly(String field) {
        for (Term term : terms) {
            if (term.equal() && term.field().equals(field)) {
                return Optional.of(term.value());
            }
        }
        return Optional.empty();
    }

    private static List<String> split(String text) {
        List<String> parts = new ArrayList<>();
        int start = 0;
        boolean escaped = false;
        for (int i = 0; i < text.length(); i++) {
            if (!escaped && text.charAt(i) == ',') {
                parts.add(text.substring(start, i));
                start = i + 1;
            }
            escaped = !escaped && text.charAt(i) == '\\';
        }
        parts.add(text.substring(start));
        parts.removeIf(String::isEmpty);
        Collections.sort(parts);
        return parts;
    }

    private static String unescape(String value) {
        StringBuilder plain = new StringBuilder();
        boolean escaped = false;
        for (int i = 0; i < value.length(); i++) {
            char c = value.charAt(i);
            boolean special = c == '\\' || c == ',' || c == '=';
            if (escaped && !special) {
                throw new IllegalArgumentException("invalid field selector: invalid escape sequence: \\" + c);
            }
            if (!escaped && special && c != '\\') {
                throw new IllegalArgumentException("invalid field selector: unescaped character in value: " + (int) c);
            }
            escaped = !escaped && c == '\\';
            if (!escaped) {
                plain.append(c);
            }
        }
        if (escaped) {
            throw new IllegalArgumentException("invalid field selector: invalid escape sequence: \\");
        }
        return plain.toString();
    }
}
