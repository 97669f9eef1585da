/**
 * The microVM provider's kinds, with the fields of every release from v0.4.0 to v0.10.1. Begin at
 * {@link dev.microvm.sdk.model.infra.v1alpha1.MicrovmCluster} or
 * {@link dev.microvm.sdk.model.infra.v1alpha1.MicrovmMachine}.
 *
 * <pre>{@code
 * MicrovmMachine bigger = machine.withSpec(machine.spec().withVcpu(4).withMemoryMb(8192));
 * boolean running = machine.status().vmState().equals(Optional.of(VmState.RUNNING));
 * }</pre>
 *
 * <p>A model accepts any content, valid or not, so even a required field is an {@code Optional}. Use the validator to
 * check it.
 */
@NullMarked
package dev.microvm.sdk.model.infra.v1alpha1;

import org.jspecify.annotations.NullMarked;
