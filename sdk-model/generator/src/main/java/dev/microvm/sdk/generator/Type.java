package dev.microvm.sdk.generator;

import com.palantir.javapoet.ClassName;
import java.util.List;
import java.util.function.Supplier;

/** What a field can hold. */
sealed interface Type {
    enum Scalar implements Type {
        STRING("string"),
        BOOL("bool"),
        INT32("int32"),
        INT64("int64"),
        TIME("time"),
        INT_OR_STRING("intOrString"),
        /** Text in base64. No model has a type for it, so it stands only inside an {@link Open} shape. */
        BYTES("bytes"),
        /** Any JSON value. It too stands only inside an {@link Open} shape. */
        ANY("any");

        final String word;

        Scalar(String word) {
            this.word = word;
        }
    }

    /** A shape that a CRD spells out and a model holds as {@code Extras}. Only a CRD resolves it, so it gets no class. */
    record Open(Supplier<Type> shape) implements Type {}

    record ListOf(Use item) implements Type {}

    record MapOf(Use value) implements Type {}

    record Enumeration(ClassName name, String about, List<String> values) implements Type {}

    record Shape(ClassName name, String about, boolean atomic, List<Field> fields) implements Type {}
}
