package dev.microvm.sdk.model.internal.kubernetes.schema;

import dev.microvm.sdk.model.internal.document.path.FieldPath;
import java.util.Set;

/**
 * A field that the schema does not have.
 *
 * @param siblings the fields that the schema has at that place
 */
public record UnknownField(FieldPath path, Set<String> siblings) {}
