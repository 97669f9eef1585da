/** Short programs that show the SDK at work. {@code examples/run} starts each by name. */
@NullMarked
package dev.microvm.sdk.examples;

import org.jspecify.annotations.NullMarked;
