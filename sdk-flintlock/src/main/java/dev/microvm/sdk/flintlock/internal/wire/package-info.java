/** Converts specs to and from their protobuf and JSON forms. */
@NullMarked
package dev.microvm.sdk.flintlock.internal.wire;

import org.jspecify.annotations.NullMarked;
