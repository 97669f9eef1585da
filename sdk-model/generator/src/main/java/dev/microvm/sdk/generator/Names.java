package dev.microvm.sdk.generator;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.JavaFile;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import java.util.Locale;
import java.util.regex.Pattern;

/** The classes that generated code refers to, by name, since the generator runs before they are compiled. */
final class Names {
    static final String MODEL = "dev.microvm.sdk.model";

    static final ClassName RESOURCE = ClassName.get(MODEL, "Resource");
    static final ClassName RESOURCE_TYPE = ClassName.get(MODEL, "ResourceType");
    static final ClassName EXTRAS = ClassName.get(MODEL + ".meta", "Extras");
    static final ClassName INT_OR_STRING = ClassName.get(MODEL + ".meta", "IntOrString");
    static final ClassName CODEC = ClassName.get(MODEL + ".internal.kubernetes.codec", "Codec");
    static final ClassName CODECS = CODEC.peerClass("Codecs");
    static final ClassName COPIES = CODEC.peerClass("Copies");
    static final ClassName FIELD_READER = CODEC.peerClass("FieldReader");
    static final ClassName FIELD_WRITER = CODEC.peerClass("FieldWriter");
    static final ClassName MODEL_STYLE = ClassName.get(MODEL + ".internal.support.style", "ModelStyle");
    static final ClassName INJECT = ClassName.get("org.immutables.annotate", "InjectAnnotation");
    static final ClassName JSON_VALUE = ClassName.get("com.fasterxml.jackson.annotation", "JsonValue");
    static final ClassName VALUE = ClassName.get("org.immutables.value", "Value");
    static final TypeName NULLABLE_OBJECT =
            ClassName.OBJECT.annotated(AnnotationSpec.builder(ClassName.get("org.jspecify.annotations", "Nullable"))
                    .build());

    private static final Pattern WORD_BREAK = Pattern.compile("(?<=[a-z0-9])(?=[A-Z])|[^A-Za-z0-9]+");

    private Names() {}

    /** Turns {@code ExternalIP} into {@code EXTERNAL_IP}. */
    static String constant(String name) {
        return WORD_BREAK.matcher(name).replaceAll("_").toUpperCase(Locale.ROOT);
    }

    /** Turns a description, with code between backticks, into Javadoc. */
    static String javadoc(String about) {
        return about.replaceAll("`([^`]+)`", "{@code $1}");
    }

    static JavaFile file(ClassName beside, TypeSpec type) {
        return JavaFile.builder(beside.packageName(), type)
                .addFileComment("Generated from src/main/schemas. Edit those files, not this one.")
                .indent("    ")
                .skipJavaLangImports(true)
                .build();
    }
}
