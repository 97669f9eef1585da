package dev.microvm.sdk.generator;

import static javax.lang.model.element.Modifier.FINAL;
import static javax.lang.model.element.Modifier.PUBLIC;
import static javax.lang.model.element.Modifier.STATIC;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.JavaFile;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeSpec;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Writes a kind: a shape that also has its type, metadata, and convenience methods for editing the metadata. */
final class ResourceSource {
    private ResourceSource() {}

    static JavaFile of(Kind kind, String version, Field metadata) {
        ClassName name = kind.shape().name();
        String apiVersion = kind.group() + "/" + version;
        List<Field> fields = new ArrayList<>(List.of(metadata));
        fields.addAll(kind.shape().fields());
        ShapeSource shape = new ShapeSource(name, kind.shape().about(), fields);
        CodeBlock reader = CodeBlock.of("$T.ofResource(document, $S, $S)", Names.FIELD_READER, apiVersion, kind.name());
        CodeBlock writer = CodeBlock.of("$T.ofResource(extras().toTree(), apiVersion(), kind())", Names.FIELD_WRITER);
        ClassName creator = ClassName.get("", "JacksonCreator");
        TypeSpec type = shape.type(List.of(AnnotationSpec.builder(creator).build()))
                .addType(jacksonCreator(creator, name))
                .addSuperinterface(Names.RESOURCE)
                .addField(FieldSpec.builder(
                                ParameterizedTypeName.get(Names.RESOURCE_TYPE, name), "TYPE", PUBLIC, STATIC, FINAL)
                        .addJavadoc("Where this kind is served.\n")
                        .initializer(
                                "$1T.of($2S, $3S, $4S)\n.withModel($5T.class, $5T::fromTree)",
                                Names.RESOURCE_TYPE,
                                apiVersion,
                                kind.name(),
                                kind.plural(),
                                name)
                        .build())
                .addMethod(constant("apiVersion", apiVersion))
                .addMethod(constant("kind", kind.name()))
                .addMethod(shape.fromTree(reader)
                        .addJavadoc("\n@throws IllegalArgumentException if it names another apiVersion or kind\n")
                        .build())
                .addMethod(shape.toTree(writer).addAnnotation(Override.class).build())
                .addMethod(withScalar(name, "Name", "Returns a copy with another name."))
                .addMethod(withScalar(name, "Namespace", "Returns a copy in another namespace."))
                .addMethod(withEntry(name, "Label"))
                .addMethod(withEntry(name, "Annotation"))
                .build();
        return Names.file(name, type);
    }

    /**
     * Returns an annotation that has Immutables write a creator for Jackson, which looks for one only in the final class.
     * Databind's own annotations would need no such help, but they differ between Jackson 2 and 3, and javac warns users who
     * lack them.
     */
    private static TypeSpec jacksonCreator(ClassName annotation, ClassName model) {
        String creator = "com.fasterxml.jackson.annotation.JsonCreator";
        String code =
                "@%1$s(mode = %1$s.Mode.DELEGATING) static %2$s fromJackson(java.util.Map<String, ?> tree) { return fromTree(tree); }"
                        .formatted(creator, model.simpleName());
        return TypeSpec.annotationBuilder(annotation)
                .addAnnotation(AnnotationSpec.builder(Names.INJECT)
                        .addMember("code", "$S", code)
                        .addMember("target", "$T.Where.FIELD", Names.INJECT)
                        .build())
                .addAnnotation(AnnotationSpec.builder(Retention.class)
                        .addMember("value", "$T.SOURCE", RetentionPolicy.class)
                        .build())
                .build();
    }

    private static MethodSpec constant(String method, String value) {
        return MethodSpec.methodBuilder(method)
                .addAnnotation(Override.class)
                .addModifiers(PUBLIC)
                .returns(String.class)
                .addStatement("return $S", value)
                .build();
    }

    private static MethodSpec withScalar(ClassName name, String property, String about) {
        String parameter = property.toLowerCase(Locale.ROOT);
        return copyMethod(name, property, about)
                .addParameter(String.class, parameter)
                .addStatement("return (($T) this).withMetadata(metadata().with$L($L))", name, property, parameter)
                .build();
    }

    private static MethodSpec withEntry(ClassName name, String property) {
        String noun = property.toLowerCase(Locale.ROOT);
        return copyMethod(name, property, "Returns a copy with one " + noun + " added or changed.")
                .addParameter(String.class, "key")
                .addParameter(String.class, "value")
                .addStatement(
                        "return (($T) this).withMetadata(metadata().with$Ls($T.withEntry($Ls(), key, value)))",
                        name,
                        property,
                        Names.COPIES,
                        noun)
                .build();
    }

    private static MethodSpec.Builder copyMethod(ClassName name, String property, String about) {
        return MethodSpec.methodBuilder("with" + property)
                .addJavadoc("$L\n", about)
                .addModifiers(PUBLIC)
                .returns(name);
    }
}
