/** Paths to values in a document, for code that must report where a value is. */
@NullMarked
package dev.microvm.sdk.model.internal.document.path;

import org.jspecify.annotations.NullMarked;
