/** The format of a blueprint file. Its records define both the reader and the published JSON Schema. */
@NullMarked
package dev.microvm.sdk.model.internal.document.blueprintfile;

import org.jspecify.annotations.NullMarked;
