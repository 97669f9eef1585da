/**
 * The acceptance suite, which tries the SDK on a real management cluster and real hosts through its public API alone.
 * A new scenario is a method of {@code Scenarios} and a line in its list.
 */
@NullMarked
package dev.microvm.sdk.examples.acceptance;

import org.jspecify.annotations.NullMarked;
