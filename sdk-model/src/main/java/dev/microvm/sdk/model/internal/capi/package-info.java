/** The one place that knows how Cluster API's versions differ. */
@NullMarked
package dev.microvm.sdk.model.internal.capi;

import org.jspecify.annotations.NullMarked;
