package dev.microvm.sdk.model.internal.schema;

import dev.microvm.sdk.model.internal.meta.FieldError;
import dev.microvm.sdk.model.internal.meta.FieldPath;
import org.jspecify.annotations.Nullable;

/** One keyword's check on a value. A value of a type that the keyword is not about passes. */
@FunctionalInterface
interface Constraint {
    @Nullable
    FieldError check(@Nullable Object value, FieldPath path);
}
