package dev.microvm.sdk.generator;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Says how each type of a schema looks in Java. */
final class JavaTypes {
    private JavaTypes() {}

    static TypeName of(Type type) {
        if (type instanceof Type.ListOf list) {
            return generic(List.class, of(list.item().type()));
        }
        if (type instanceof Type.MapOf map) {
            return generic(
                    Map.class, ClassName.get(String.class), of(map.value().type()));
        }
        if (type instanceof Type.Shape shape) {
            return shape.name();
        }
        if (type instanceof Type.Enumeration enumeration) {
            return enumeration.name();
        }
        if (type instanceof Type.Open) {
            return Names.EXTRAS;
        }
        return switch ((Type.Scalar) type) {
            case STRING -> ClassName.get(String.class);
            case BOOL -> ClassName.get(Boolean.class);
            case INT32 -> ClassName.get(Integer.class);
            case INT64 -> ClassName.get(Long.class);
            case TIME -> ClassName.get(Instant.class);
            case INT_OR_STRING -> Names.INT_OR_STRING;
            case BYTES, ANY -> throw new SchemaException("bytes and any may stand only inside an open shape");
        };
    }

    /** Returns the expression that makes the type's codec. */
    static CodeBlock codec(Type type) {
        if (type instanceof Type.ListOf list) {
            return CodeBlock.of("$T.list($L)", Names.CODECS, codec(list.item().type()));
        }
        if (type instanceof Type.MapOf map) {
            return CodeBlock.of("$T.map($L)", Names.CODECS, codec(map.value().type()));
        }
        if (type instanceof Type.Enumeration) {
            return CodeBlock.of("$1T.text($2T::of, $2T::value)", Names.CODECS, of(type));
        }
        if (type instanceof Type.Shape || type instanceof Type.Open) {
            return CodeBlock.of("$1T.object($2T::fromTree, $2T::toTree)", Names.CODECS, of(type));
        }
        if (type == Type.Scalar.INT_OR_STRING) {
            return CodeBlock.of("$1T.numberOrText($2T::of, $2T::of, $2T::value)", Names.CODECS, of(type));
        }
        return CodeBlock.of("$T.$L", Names.CODECS, type == Type.Scalar.BOOL ? "BOOLEAN" : type);
    }

    /** Returns the expression for what a plain field holds when it is absent. */
    static CodeBlock empty(Type type) {
        if (type instanceof Type.Shape shape) {
            return CodeBlock.of("$T.empty()", shape.name());
        }
        return CodeBlock.of("$T.$L()", Collections.class, type instanceof Type.ListOf ? "emptyList" : "emptyMap");
    }

    static TypeName generic(Class<?> raw, TypeName... arguments) {
        return ParameterizedTypeName.get(ClassName.get(raw), arguments);
    }
}
