/** Carries out the calls on hosts, which span clusters. */
@NullMarked
package dev.microvm.sdk.client.internal.host;

import org.jspecify.annotations.NullMarked;
