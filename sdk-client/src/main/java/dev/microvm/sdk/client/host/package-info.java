/**
 * Inspects and drains the flintlock hosts of all clusters, through the management cluster alone. Begin at
 * {@link dev.microvm.sdk.client.host.Hosts}.
 */
@NullMarked
package dev.microvm.sdk.client.host;

import org.jspecify.annotations.NullMarked;
