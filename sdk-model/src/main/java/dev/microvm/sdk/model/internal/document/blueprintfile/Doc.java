package dev.microvm.sdk.model.internal.document.blueprintfile;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Describes one field of the file. The build reads it by name, to write the JSON Schema. */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.FIELD})
public @interface Doc {
    /** The description that an editor shows. */
    String value();

    boolean required() default false;

    /** The only value that the field may have. */
    String constant() default "";

    /** A regular expression that the whole text must match. */
    String pattern() default "";

    /** For a field that is passed on as it is, the provider's field that it becomes, as {@code plural/specField}. */
    String sameAs() default "";
}
