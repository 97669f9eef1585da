/** Reads the objects of one cluster, and works out what they say together. */
@NullMarked
package dev.microvm.sdk.client.internal.snapshot;

import org.jspecify.annotations.NullMarked;
