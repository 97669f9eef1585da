/** The steps of deleting a cluster. */
@NullMarked
package dev.microvm.sdk.client.internal.lifecycle.delete;

import org.jspecify.annotations.NullMarked;
