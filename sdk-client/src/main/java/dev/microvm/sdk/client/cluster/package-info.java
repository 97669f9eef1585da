/**
 * Creates, changes and deletes clusters. Begin at {@link dev.microvm.sdk.client.cluster.Clusters}.
 *
 * <pre>{@code
 * ClusterHandle cluster = client.clusters().apply(blueprint);
 * cluster.awaitRunning(Duration.ofMinutes(15), System.out::println);
 * cluster.scale("general", 8);
 * cluster.delete();
 * cluster.awaitDeleted(Duration.ofMinutes(10));
 * }</pre>
 */
@NullMarked
package dev.microvm.sdk.client.cluster;

import org.jspecify.annotations.NullMarked;
