/** Measures the SDK beside its peers. {@link Rows} lists what is compared, and {@code benchmarks/run} starts it. */
@NullMarked
package dev.microvm.sdk.benchmarks;

import org.jspecify.annotations.NullMarked;
