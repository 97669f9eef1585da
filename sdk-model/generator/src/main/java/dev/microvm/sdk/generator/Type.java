package dev.microvm.sdk.generator;

import com.palantir.javapoet.ClassName;
import java.util.List;

/** What a field can hold. */
sealed interface Type {
    enum Scalar implements Type {
        STRING("string"),
        BOOL("bool"),
        INT32("int32"),
        INT64("int64"),
        TIME("time"),
        INT_OR_STRING("intOrString"),
        /** An object whose content is neither typed nor checked. */
        OPEN("open");

        final String word;

        Scalar(String word) {
            this.word = word;
        }
    }

    record ListOf(Use item) implements Type {}

    record MapOf(Use value) implements Type {}

    record Enumeration(ClassName name, String about, List<String> values) implements Type {}

    record Shape(ClassName name, String about, boolean atomic, List<Field> fields) implements Type {}
}
