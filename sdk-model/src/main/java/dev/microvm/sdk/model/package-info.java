/**
 * What every Kubernetes resource has in common. Begin at {@link dev.microvm.sdk.model.Resource}.
 *
 * <pre>{@code
 * MicrovmMachine machine = MicrovmMachine.TYPE.fromTree(document);
 * Unstructured secret = Unstructured.of(ResourceTypes.SECRET, "tokens").with("stringData", Map.of("host-a", token));
 * }</pre>
 *
 * <p>Every value in this module is immutable and may be shared between threads. Null arguments are rejected.
 */
@NullMarked
package dev.microvm.sdk.model;

import org.jspecify.annotations.NullMarked;
