/** Reaches one host: its channel, deadlines, retries, and the meaning of its failures. */
@NullMarked
package dev.microvm.sdk.flintlock.internal.transport;

import org.jspecify.annotations.NullMarked;
