/** The way to a value in a document, for code that must say where it looked. */
@NullMarked
package dev.microvm.sdk.model.internal.document.path;

import org.jspecify.annotations.NullMarked;
