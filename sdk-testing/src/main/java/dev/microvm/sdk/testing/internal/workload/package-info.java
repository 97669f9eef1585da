/** The API server of a simulated workload cluster. */
@NullMarked
package dev.microvm.sdk.testing.internal.workload;

import org.jspecify.annotations.NullMarked;
