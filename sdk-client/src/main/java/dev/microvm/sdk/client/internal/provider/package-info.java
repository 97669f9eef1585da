/** Reads the provider's state, and installs it. */
@NullMarked
package dev.microvm.sdk.client.internal.provider;

import org.jspecify.annotations.NullMarked;
