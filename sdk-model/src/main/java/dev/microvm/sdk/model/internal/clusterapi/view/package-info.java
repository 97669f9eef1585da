/** The one place that knows how Cluster API's versions differ. */
@NullMarked
package dev.microvm.sdk.model.internal.clusterapi.view;

import org.jspecify.annotations.NullMarked;
