/** Connects the simulation to a fake server in the same JVM, without HTTP or JSON. */
@NullMarked
package dev.microvm.sdk.testing.internal.direct;

import org.jspecify.annotations.NullMarked;
