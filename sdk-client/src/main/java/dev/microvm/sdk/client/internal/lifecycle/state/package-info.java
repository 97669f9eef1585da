/** All the reads of a cluster's life, and the notes that the SDK keeps on its objects. */
@NullMarked
package dev.microvm.sdk.client.internal.lifecycle.state;

import org.jspecify.annotations.NullMarked;
