/** Moves files to and from a guest as tar archives. The fake host uses it too. */
@NullMarked
package dev.microvm.sdk.flintlock.internal.copy;

import org.jspecify.annotations.NullMarked;
