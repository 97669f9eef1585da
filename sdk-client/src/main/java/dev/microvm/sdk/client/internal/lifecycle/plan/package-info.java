/** Turns a cluster's state and a goal into the writes of one step. Nothing here does any I/O. */
@NullMarked
package dev.microvm.sdk.client.internal.lifecycle.plan;

import org.jspecify.annotations.NullMarked;
