package dev.microvm.sdk.generator;

import static javax.lang.model.element.Modifier.FINAL;
import static javax.lang.model.element.Modifier.PRIVATE;
import static javax.lang.model.element.Modifier.STATIC;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.JavaFile;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import com.palantir.javapoet.WildcardTypeName;
import java.util.ArrayList;
import java.util.List;

/** Writes the index of the generated kinds. It names them as text, so that only a kind that is asked for is loaded. */
final class RegistrySource {
    private static final ClassName NAME = ClassName.get(Names.MODEL + ".internal.kubernetes.catalog", "GeneratedKinds");

    private RegistrySource() {}

    static JavaFile of(List<Model> models) {
        ClassName entry = NAME.peerClass("KindName");
        CodeBlock.Builder cases = CodeBlock.builder().add("return switch (apiVersion + ' ' + kind) {\n$>");
        List<CodeBlock> names = new ArrayList<>();
        for (Model model : models) {
            for (Kind kind : model.kinds()) {
                String apiVersion = kind.group() + "/" + model.version();
                cases.add(
                        "case $S -> $T.TYPE;\n",
                        apiVersion + " " + kind.name(),
                        kind.shape().name());
                names.add(CodeBlock.of("new $T($S, $S, $S)", entry, apiVersion, kind.name(), kind.plural()));
            }
        }
        cases.add("default -> null;\n$<};\n");
        TypeName anyType = ParameterizedTypeName.get(Names.RESOURCE_TYPE, WildcardTypeName.subtypeOf(Object.class));
        TypeSpec type = TypeSpec.classBuilder(NAME)
                .addModifiers(FINAL)
                .addMethod(MethodSpec.constructorBuilder().addModifiers(PRIVATE).build())
                .addMethod(MethodSpec.methodBuilder("names")
                        .addModifiers(STATIC)
                        .returns(JavaTypes.generic(List.class, entry))
                        .addStatement("return $T.of(\n$L)", List.class, CodeBlock.join(names, ",\n"))
                        .build())
                .addMethod(MethodSpec.methodBuilder("find")
                        .addModifiers(STATIC)
                        .returns(anyType.annotated(Names.NULLABLE_OBJECT.annotations()))
                        .addParameter(String.class, "apiVersion")
                        .addParameter(String.class, "kind")
                        .addCode(cases.build())
                        .build())
                .build();
        return Names.file(NAME, type);
    }
}
