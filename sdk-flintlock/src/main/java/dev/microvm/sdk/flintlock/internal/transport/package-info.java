/** The gRPC transport to one host: its channel, deadlines, retries and error translation. */
@NullMarked
package dev.microvm.sdk.flintlock.internal.transport;

import org.jspecify.annotations.NullMarked;
