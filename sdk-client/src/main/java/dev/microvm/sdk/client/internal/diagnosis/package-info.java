/** Gathers what can be read about a cluster and its provider, and names the causes in it. */
@NullMarked
package dev.microvm.sdk.client.internal.diagnosis;

import org.jspecify.annotations.NullMarked;
