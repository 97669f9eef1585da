/** The one watch loop, and the stores and waits that stand on it. */
@NullMarked
package dev.microvm.sdk.client.internal.watch;

import org.jspecify.annotations.NullMarked;
