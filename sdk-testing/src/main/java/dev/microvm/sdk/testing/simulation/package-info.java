/**
 * Simulates Cluster API and the microVM provider against any API server. Begin at
 * {@link dev.microvm.sdk.testing.simulation.Simulation}.
 *
 * <pre>{@code
 * fake.simulation().hold();
 * ClusterHandle cluster = client.clusters().apply(lab);
 * while (fake.simulation().step()) {
 *     assertThat(cluster.status().controlPlane().current()).isLessThan(5);
 * }
 * assertThat(fake.simulation().errors()).isEmpty();
 * }</pre>
 */
@NullMarked
package dev.microvm.sdk.testing.simulation;

import org.jspecify.annotations.NullMarked;
