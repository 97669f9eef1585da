/**
 * Cluster API's kinds in version v1beta2, as release 1.14.0 has them. Begin at
 * {@link dev.microvm.sdk.model.capi.v1beta2.Cluster}.
 *
 * <pre>{@code
 * MachineDeployment pool = client.resources(MachineDeployment.TYPE).inNamespace("lab").get("lab-general");
 * int updated = pool.status().upToDateReplicas().orElse(0);
 * }</pre>
 */
@NullMarked
package dev.microvm.sdk.model.capi.v1beta2;

import org.jspecify.annotations.NullMarked;
