package dev.microvm.sdk.model.internal.kubernetes.schema;

import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import org.jspecify.annotations.Nullable;

/** One keyword's check on a value. A value of a type that the keyword is not about passes. */
@FunctionalInterface
interface Constraint {
    @Nullable
    FieldError check(@Nullable Object value, FieldPath path);
}
