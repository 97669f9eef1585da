package dev.microvm.sdk.generator;

import static javax.lang.model.element.Modifier.FINAL;
import static javax.lang.model.element.Modifier.PRIVATE;
import static javax.lang.model.element.Modifier.PUBLIC;
import static javax.lang.model.element.Modifier.STATIC;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.JavaFile;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeSpec;
import java.util.Objects;

/** Writes an open enum: a class with constants that also keeps unknown values. */
final class EnumerationSource {
    private EnumerationSource() {}

    static JavaFile of(Type.Enumeration enumeration) {
        ClassName name = enumeration.name();
        TypeSpec.Builder type = TypeSpec.classBuilder(name)
                .addModifiers(PUBLIC, FINAL)
                .addJavadoc("$L\n\n", Names.javadoc(enumeration.about()))
                .addJavadoc("<p>The set is open: a value that has no constant is kept. Compare with {@code equals}.\n");
        for (String value : enumeration.values()) {
            type.addField(FieldSpec.builder(name, Names.constant(value), PUBLIC, STATIC, FINAL)
                    .addJavadoc("The value {@code $L}.\n", value)
                    .initializer("new $T($S)", name, value)
                    .build());
        }
        type.addField(String.class, "value", PRIVATE, FINAL)
                .addMethod(MethodSpec.constructorBuilder()
                        .addModifiers(PRIVATE)
                        .addParameter(String.class, "value")
                        .addStatement("this.value = $T.requireNonNull(value, $S)", Objects.class, "value")
                        .build())
                .addMethod(MethodSpec.methodBuilder("of")
                        .addJavadoc("Returns the value that is written this way, whether or not it has a constant.\n")
                        .addModifiers(PUBLIC, STATIC)
                        .returns(name)
                        .addParameter(String.class, "value")
                        .addStatement("return new $T(value)", name)
                        .build())
                .addMethod(MethodSpec.methodBuilder("value")
                        .addJavadoc("Returns the value as a document has it.\n")
                        .addModifiers(PUBLIC)
                        .returns(String.class)
                        .addStatement("return value")
                        .build())
                .addMethod(override("equals", boolean.class)
                        .addParameter(Names.NULLABLE_OBJECT, "other")
                        .addStatement("return other instanceof $T that && value.equals(that.value)", name)
                        .build())
                .addMethod(override("hashCode", int.class)
                        .addStatement("return value.hashCode()")
                        .build())
                .addMethod(override("toString", String.class)
                        .addStatement("return value")
                        .build());
        return Names.file(name, type.build());
    }

    private static MethodSpec.Builder override(String method, Class<?> result) {
        return MethodSpec.methodBuilder(method)
                .addAnnotation(Override.class)
                .addModifiers(PUBLIC)
                .returns(result);
    }
}
