/** Reads YAML and JSON files into trees as kubectl would, remembering lines, and writes trees as YAML. */
@NullMarked
package dev.microvm.sdk.model.internal.document.yaml;

import org.jspecify.annotations.NullMarked;
