/** The handles on whole clusters. */
@NullMarked
package dev.microvm.sdk.client.internal.cluster;

import org.jspecify.annotations.NullMarked;
