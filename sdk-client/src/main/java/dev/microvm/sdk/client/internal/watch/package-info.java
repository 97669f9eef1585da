/** The list-and-watch loop, and the caches and waits that are built on it. */
@NullMarked
package dev.microvm.sdk.client.internal.watch;

import org.jspecify.annotations.NullMarked;
