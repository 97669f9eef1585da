/** Cluster API's controllers and the provider's, as far as a client can tell them from the real ones. */
@NullMarked
package dev.microvm.sdk.testing.internal.capi;

import org.jspecify.annotations.NullMarked;
