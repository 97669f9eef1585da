/**
 * Cluster API's kinds in version v1beta1, as release 1.10.5 has them. Begin at
 * {@link dev.microvm.sdk.model.capi.v1beta1.Cluster}.
 *
 * <pre>{@code
 * MachineDeployment pool = client.resources(MachineDeployment.TYPE).inNamespace("lab").get("lab-general");
 * int updated = pool.status().updatedReplicas().orElse(0);
 * }</pre>
 */
@NullMarked
package dev.microvm.sdk.model.capi.v1beta1;

import org.jspecify.annotations.NullMarked;
