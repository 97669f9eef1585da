/** Reads a cluster's state, and defines the labels and annotations that the SDK keeps on its objects. */
@NullMarked
package dev.microvm.sdk.client.internal.lifecycle.state;

import org.jspecify.annotations.NullMarked;
