/**
 * Inspects and drains the flintlock hosts of all clusters, through the management cluster alone. Begin at
 * {@link dev.microvm.sdk.client.host.Hosts}.
 *
 * <pre>{@code
 * client.hosts().drain("host-b.example:9090").await(Duration.ofHours(2));
 * // Work on the host, and then:
 * client.hosts().restore("host-b.example:9090");
 * }</pre>
 */
@NullMarked
package dev.microvm.sdk.client.host;

import org.jspecify.annotations.NullMarked;
