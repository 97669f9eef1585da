package dev.microvm.sdk.model.internal.document.yaml;

import java.util.Optional;

/** What one file may use, so that no input can exhaust the heap or the stack. Aliases count as what they expand to. */
public final class Limits {
    public static final int MAX_BYTES = 16 << 20;
    static final int MAX_DEPTH = 200;
    static final int MAX_VALUES = 500_000;
    public static final int MAX_DOCUMENTS = 20_000;

    static final int MAX_KEY = 1024;

    /** The largest of Cluster API's CRDs has a tenth of this. */
    private static final int MAX_VALUES_IN_OBJECT = 100_000;

    /** SnakeYAML takes time that is quadratic in the length of a word. The largest Secret makes a line of 1.4 MiB. */
    static final int MAX_LINE = 2 << 20;

    private long values;
    private long characters;
    private int documents;

    Limits() {}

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

    boolean isSpent() {
        return values > MAX_VALUES || characters > MAX_BYTES || documents > MAX_DOCUMENTS;
    }

    static void checkDepth(int depth, int line) {
        if (depth > MAX_DEPTH) {
            throw exceeded(line, "more than " + MAX_DEPTH + " levels of nesting");
        }
    }

    /** Returns the refusal of one Kubernetes object that has too many values to judge, if it has. */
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

    static MalformedYamlException exceeded(int line, String what) {
        return new MalformedYamlException(
                new SyntaxProblem(SyntaxProblem.Kind.LIMIT, line, "the file is past a limit: it has " + what));
    }
}
