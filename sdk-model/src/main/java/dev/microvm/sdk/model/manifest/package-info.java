/**
 * Reads and writes Kubernetes manifests. Begin at {@link Manifests}, or at {@link Template} for files with variables.
 *
 * <pre>{@code
 * Manifests manifests = Template.read(Path.of("cluster-template.yaml")).render(Map.of("CLUSTER_NAME", "lab"));
 * List<MicrovmMachineTemplate> templates = manifests.all(MicrovmMachineTemplate.TYPE);
 * String yaml = manifests.toYaml();
 * }</pre>
 *
 * <p>Every type here is immutable.
 */
@NullMarked
package dev.microvm.sdk.model.manifest;

import org.jspecify.annotations.NullMarked;
