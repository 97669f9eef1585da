/** The waits for a cluster, each under one deadline. */
@NullMarked
package dev.microvm.sdk.client.internal.lifecycle.wait;

import org.jspecify.annotations.NullMarked;
