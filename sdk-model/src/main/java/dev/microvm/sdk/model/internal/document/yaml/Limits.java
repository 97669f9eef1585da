package dev.microvm.sdk.model.internal.document.yaml;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The resource limits for one file, so that no input can exhaust the heap or the stack. Aliases count as what they
 * expand to.
 */
public final class Limits {
    public static final int MAX_BYTES = 16 << 20;
    static final int MAX_DEPTH = 200;
    static final int MAX_VALUES = 500_000;
    public static final int MAX_DOCUMENTS = 20_000;

    static final int MAX_KEY = 1024;

    /** The largest of Cluster API's CRDs has a tenth of this many values. */
    private static final int MAX_VALUES_IN_OBJECT = 100_000;

    /** The largest Secret makes a line of 1.4 MiB. */
    static final int MAX_LINE = 2 << 20;

    /** How many mistakes of one kind are worth reporting. */
    public static final int MAX_PROBLEMS = 1000;

    /** How many characters may be parsed again after tabs are replaced. */
    private static final int MAX_REREAD = 32 << 20;

    /** What it costs to start a parser, in characters. */
    private static final int PARSER_COST = 1024;

    private long reread;
    private long values;
    private long characters;
    private int documents;

    public Limits() {}

    Limits copy() {
        Limits copy = new Limits();
        copy.resetTo(this);
        return copy;
    }

    void resetTo(Limits earlier) {
        values = earlier.values;
        characters = earlier.characters;
        documents = earlier.documents;
    }

    void spend(long moreValues, long moreCharacters, int line) {
        values += moreValues;
        characters += moreCharacters;
        if (values > MAX_VALUES) {
            throw exceeded(line, "more than " + MAX_VALUES + " values, counting what aliases expand to");
        }
        if (characters > MAX_BYTES) {
            throw tooLong(line);
        }
    }

    void spendDocument(int line) {
        if (++documents > MAX_DOCUMENTS) {
            throw tooManyDocuments(line);
        }
    }

    /** Counts an object that the file produces, as a blueprint does, and tells whether the limits still hold. */
    public boolean allows(Map<String, ?> object) {
        documents++;
        count(object);
        return !isSpent();
    }

    private void count(@Nullable Object value) {
        values++;
        if (value instanceof String text) {
            characters += text.length();
        } else if (value instanceof List<?> items) {
            items.forEach(this::count);
        } else if (value instanceof Map<?, ?> fields) {
            fields.forEach((key, child) -> {
                characters += key.toString().length();
                count(child);
            });
        }
    }

    boolean allowsRereading(Piece piece) {
        reread += piece.text().length() + PARSER_COST;
        return reread <= MAX_REREAD;
    }

    public boolean isSpent() {
        return values > MAX_VALUES || characters > MAX_BYTES || documents > MAX_DOCUMENTS;
    }

    static void checkDepth(int depth, int line) {
        if (depth > MAX_DEPTH) {
            throw exceeded(line, "more than " + MAX_DEPTH + " levels of nesting");
        }
    }

    /** Returns a problem if one Kubernetes object has too many values to validate. */
    public static Optional<SyntaxProblem> checkObject(Lines object) {
        return object.count() > MAX_VALUES_IN_OBJECT
                ? Optional.of(exceeded(object.line(), "an object of more than " + MAX_VALUES_IN_OBJECT + " values")
                        .problem())
                : Optional.empty();
    }

    /** Returns the refusal of a file with too much text. */
    public static MalformedYamlException tooLong(int line) {
        return exceeded(line, "more than " + (MAX_BYTES >> 20) + " MiB of text, counting aliases and variables");
    }

    public static MalformedYamlException tooManyDocuments(int line) {
        return exceeded(line, "more than " + MAX_DOCUMENTS + " documents");
    }

    /** Returns the problem for blueprints that render more than a file may hold. */
    public static SyntaxProblem rendersTooMuch() {
        return exceeded(
                        1,
                        "more than " + MAX_DOCUMENTS + " objects, " + MAX_VALUES + " values or " + (MAX_BYTES >> 20)
                                + " MiB of text, counting what blueprints render")
                .problem();
    }

    public static MalformedYamlException exceeded(int line, String what) {
        return new MalformedYamlException(
                new SyntaxProblem(SyntaxProblem.Kind.LIMIT, line, "the file is past a limit: it has " + what));
    }
}
