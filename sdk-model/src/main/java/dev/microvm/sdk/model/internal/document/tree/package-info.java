/** The one in-memory form of a document, and its JSON text. */
@NullMarked
package dev.microvm.sdk.model.internal.document.tree;

import org.jspecify.annotations.NullMarked;
