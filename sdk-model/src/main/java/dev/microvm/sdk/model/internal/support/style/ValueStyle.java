package dev.microvm.sdk.model.internal.support.style;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.immutables.value.Value;

/** Makes a package-private {@code AbstractThing} into a public final {@code Thing} that needs only the JDK. */
@Target({ElementType.PACKAGE, ElementType.TYPE})
@Retention(RetentionPolicy.CLASS)
@Value.Style(
        typeAbstract = "Abstract*",
        typeImmutable = "*",
        visibility = Value.Style.ImplementationVisibility.PUBLIC,
        instance = "empty",
        toBuilder = "toBuilder",
        depluralize = true,
        depluralizeDictionary = {"address:addresses", "patch:patches"},
        jdkOnly = true,
        redactedMask = "<hidden>",
        // Any other annotation would have to be on users' class paths, or their -Werror builds fail.
        allowedClasspathAnnotations = Override.class)
public @interface ValueStyle {}
