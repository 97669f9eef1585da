/** Parses endpoints, addresses and networks as Go does, and never looks a name up. */
@NullMarked
package dev.microvm.sdk.model.internal.support.net;

import org.jspecify.annotations.NullMarked;
