package dev.microvm.sdk.model.internal.kubernetes.schema;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import java.util.List;

/**
 * An object as the server understands it.
 *
 * @param object what is left, with defaults
 * @param unknownFields what was dropped, in the order of the server's warnings
 * @param malformed values of metadata or of a built-in kind that the server cannot read at all, so that it answers
 *     400; they are left out of the object, and the errors do not quote them
 */
public record Decoded(Tree object, List<UnknownField> unknownFields, List<FieldError> malformed) {}
