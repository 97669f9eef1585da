/** Turns the schema files of the model module into Immutables sources and CRDs. Begin at {@link dev.microvm.sdk.generator.Generator}. */
@NullMarked
package dev.microvm.sdk.generator;

import org.jspecify.annotations.NullMarked;
