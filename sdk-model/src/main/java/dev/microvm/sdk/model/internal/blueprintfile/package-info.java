/** The format of a blueprint file. Its records give both the reader and the published JSON Schema. */
@NullMarked
package dev.microvm.sdk.model.internal.blueprintfile;

import org.jspecify.annotations.NullMarked;
