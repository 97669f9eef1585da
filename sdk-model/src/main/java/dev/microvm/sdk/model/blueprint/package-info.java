/**
 * Describes a whole cluster in a few lines, and renders its objects. Begin at
 * {@link dev.microvm.sdk.model.blueprint.ClusterBlueprint}.
 *
 * <pre>{@code
 * ClusterBlueprint lab = ClusterBlueprint.builder()
 *     .name("lab")
 *     .kubernetesVersion("v1.33.4")
 *     .controlPlaneEndpoint("192.0.2.25")
 *     .addHost("host-a.example:9090")
 *     .machine(MachineProfile.builder().rootImage(rootImage).kernelImage(kernelImage).build())
 *     .addWorkerPool("general", 5)
 *     .build();
 * String yaml = lab.render(ClusterApiVersion.V1BETA2).toYaml();
 * }</pre>
 */
@NullMarked
package dev.microvm.sdk.model.blueprint;

import org.jspecify.annotations.NullMarked;
