package dev.microvm.sdk.model.internal.support.style;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.immutables.value.Value;

/**
 * The style of the generated models: {@link ValueStyle} without a builder's {@code from}, which Immutables would overload
 * for a kind's hidden base class. That also takes {@code toBuilder()} away, so the generator writes it.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.CLASS)
@Value.Style(
        typeAbstract = "Abstract*",
        typeImmutable = "*",
        visibility = Value.Style.ImplementationVisibility.PUBLIC,
        instance = "empty",
        from = "",
        depluralize = true,
        depluralizeDictionary = "address:addresses",
        jdkOnly = true,
        redactedMask = "<hidden>",
        allowedClasspathAnnotations = Override.class)
public @interface ModelStyle {}
