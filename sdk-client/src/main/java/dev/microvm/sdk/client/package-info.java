/**
 * Connects to a management cluster. Begin at {@link dev.microvm.sdk.client.MicrovmClient}.
 *
 * <pre>{@code
 * try (MicrovmClient client = MicrovmClient.fromKubeconfig(path)) {
 *     ClusterHandle cluster = client.clusters().apply(blueprint);
 *     cluster.awaitRunning(Duration.ofMinutes(15));
 *     System.out.println(cluster.describe());
 * }
 * }</pre>
 *
 * <p>Clients and handles may be shared between threads. Calls block. Null arguments are rejected.
 */
@NullMarked
package dev.microvm.sdk.client;

import org.jspecify.annotations.NullMarked;
