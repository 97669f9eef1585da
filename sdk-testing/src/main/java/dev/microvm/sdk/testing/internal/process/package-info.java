/** Runs Kubernetes' real programs for a test. */
@NullMarked
package dev.microvm.sdk.testing.internal.process;

import org.jspecify.annotations.NullMarked;
