package dev.microvm.sdk.generator;

import static javax.lang.model.element.Modifier.ABSTRACT;
import static javax.lang.model.element.Modifier.FINAL;
import static javax.lang.model.element.Modifier.PRIVATE;
import static javax.lang.model.element.Modifier.PUBLIC;
import static javax.lang.model.element.Modifier.STATIC;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.JavaFile;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import com.palantir.javapoet.WildcardTypeName;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Writes the abstract class from which Immutables makes a shape's public class and builder. */
record ShapeSource(ClassName name, String about, List<Field> fields) {
    static JavaFile of(Type.Shape shape) {
        ShapeSource source = new ShapeSource(shape.name(), shape.about(), shape.fields());
        return Names.file(
                shape.name(),
                source.type(List.of())
                        .addMethod(source.fromTree(CodeBlock.of("new $T(document)", Names.FIELD_READER))
                                .build())
                        .addMethod(source.toTree(CodeBlock.of("new $T(extras().toTree())", Names.FIELD_WRITER))
                                .build())
                        .build());
    }

    /** Returns the class with its attributes, still without the methods that convert it. */
    TypeSpec.Builder type(List<AnnotationSpec> onExtras) {
        TypeSpec.Builder type = TypeSpec.classBuilder(abstractName())
                .addModifiers(ABSTRACT)
                .addJavadoc("$L\n", Names.javadoc(about))
                .addAnnotation(Names.MODEL_STYLE)
                .addAnnotation(AnnotationSpec.builder(Names.VALUE.nestedClass("Immutable"))
                        .addMember("singleton", "true")
                        .build());
        for (Field field : fields) {
            Type held = field.use().type();
            type.addField(FieldSpec.builder(
                            ParameterizedTypeName.get(Names.CODEC, JavaTypes.of(held)),
                            codecName(field),
                            PRIVATE,
                            STATIC,
                            FINAL)
                    .initializer(JavaTypes.codec(held))
                    .build());
            type.addMethod(accessor(field));
        }
        type.addMethod(MethodSpec.methodBuilder("extras")
                .addJavadoc("The fields that this class does not type. They are written back as they were read.\n")
                .addAnnotations(onExtras)
                .addAnnotation(Names.VALUE.nestedClass("Default"))
                .addModifiers(PUBLIC)
                .returns(Names.EXTRAS)
                .addStatement("return $T.empty()", Names.EXTRAS)
                .build());
        type.addMethod(toBuilder());
        freezeInnerLists().ifPresent(type::addMethod);
        return type;
    }

    MethodSpec.Builder fromTree(CodeBlock reader) {
        CodeBlock.Builder chain = CodeBlock.builder().add("return $T.builder()", name);
        for (Field field : fields) {
            chain.add("\n.$L(in.$L)", field.name(), call(field, CodeBlock.of("")));
        }
        return MethodSpec.methodBuilder("fromTree")
                .addJavadoc("Reads a document, valid or not. What cannot be typed goes into {@link #extras()}.\n")
                .addModifiers(PUBLIC, STATIC)
                .returns(name)
                .addParameter(document(WildcardTypeName.subtypeOf(Object.class)), "document")
                .addStatement("$T in = $L", Names.FIELD_READER, reader)
                .addStatement(chain.add("\n.extras($T.fromTree(in.rest()))\n.build()", Names.EXTRAS)
                        .build());
    }

    MethodSpec.Builder toTree(CodeBlock writer) {
        CodeBlock.Builder chain = CodeBlock.builder().add("return $L", writer);
        for (Field field : fields) {
            chain.add("\n.$L", call(field, CodeBlock.of(", $L()", field.name())));
        }
        return MethodSpec.methodBuilder("toTree")
                .addJavadoc("Returns every field, extras included, as an unmodifiable document.\n")
                .addAnnotation(Names.JSON_VALUE)
                .addModifiers(PUBLIC)
                .returns(document(Names.NULLABLE_OBJECT))
                .addStatement(chain.add("\n.finish()").build());
    }

    /** Returns the call that reads or writes a field; the two differ only in that writing passes the value. */
    private static CodeBlock call(Field field, CodeBlock value) {
        if (field.isPlain()) {
            CodeBlock empty = JavaTypes.empty(field.use().type());
            return CodeBlock.of("plain($S, $L$L, $L)", field.name(), codecName(field), value, empty);
        }
        return CodeBlock.of("optional($S, $L$L)", field.name(), codecName(field), value);
    }

    private static MethodSpec accessor(Field field) {
        Type type = field.use().type();
        MethodSpec.Builder accessor = MethodSpec.methodBuilder(field.name())
                .addJavadoc("$L\n", Names.javadoc(field.about()))
                .addModifiers(PUBLIC)
                .returns(field.isPlain() ? JavaTypes.of(type) : JavaTypes.generic(Optional.class, JavaTypes.of(type)));
        if (field.use().is("secret")) {
            accessor.addAnnotation(Names.VALUE.nestedClass("Redacted"));
        }
        if (field.isPlain() && type instanceof Type.Shape) {
            return accessor.addAnnotation(Names.VALUE.nestedClass("Default"))
                    .addStatement("return $L", JavaTypes.empty(type))
                    .build();
        }
        return accessor.addModifiers(ABSTRACT).build();
    }

    private MethodSpec toBuilder() {
        CodeBlock.Builder chain = CodeBlock.builder().add("return $T.builder()", name);
        fields.forEach(field -> chain.add("\n.$1L($1L())", field.name()));
        return MethodSpec.methodBuilder("toBuilder")
                .addJavadoc("Returns a builder that starts with every field of this, extras included.\n")
                .addModifiers(PUBLIC)
                .returns(name.nestedClass("Builder"))
                .addStatement(chain.add("\n.extras(extras())").build())
                .build();
    }

    /**
     * Returns a method that copies inner lists, if one is needed. Immutables copies a list, but not a list inside an
     * {@code Optional} or inside another list.
     */
    private Optional<MethodSpec> freezeInnerLists() {
        CodeBlock.Builder body = CodeBlock.builder();
        for (Field field : fields) {
            if (!(field.use().type() instanceof Type.ListOf list)) {
                continue;
            }
            String with = "with" + Character.toUpperCase(field.name().charAt(0))
                    + field.name().substring(1);
            if (!field.isPlain()) {
                body.beginControlFlow("if (!$T.areFrozen($L().stream().toList()))", Names.COPIES, field.name())
                        .addStatement(
                                "return (($T) this).$L($L().map($T::copyOf))", name, with, field.name(), List.class)
                        .endControlFlow();
            } else if (list.item().type() instanceof Type.ListOf) {
                body.beginControlFlow("if (!$T.areFrozen($L()))", Names.COPIES, field.name())
                        .addStatement(
                                "return (($T) this).$L($T.freezeEach($L()))", name, with, Names.COPIES, field.name())
                        .endControlFlow();
            }
        }
        if (body.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(MethodSpec.methodBuilder("freezeInnerLists")
                .addAnnotation(Names.VALUE.nestedClass("Check"))
                .returns(abstractName())
                .addCode(body.addStatement("return this").build())
                .build());
    }

    private ClassName abstractName() {
        return name.peerClass("Abstract" + name.simpleName());
    }

    private static String codecName(Field field) {
        return Names.constant(field.name()) + "_CODEC";
    }

    private static TypeName document(TypeName values) {
        return JavaTypes.generic(Map.class, ClassName.get(String.class), values);
    }
}
