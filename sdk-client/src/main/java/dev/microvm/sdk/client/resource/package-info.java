/**
 * Reads, changes, watches and waits for objects of any kind. Begin at {@link
 * dev.microvm.sdk.client.resource.Resources}.
 *
 * <pre>{@code
 * Resources<MicrovmMachine> machines = client.resources(MicrovmMachine.TYPE).inNamespace("lab");
 * machines.edit("worker-0", machine -> machine.withLabel("tier", "edge"));
 * MicrovmMachine ready = machines.await("worker-0", Conditions.ready(), Duration.ofMinutes(5));
 * }</pre>
 */
@NullMarked
package dev.microvm.sdk.client.resource;

import org.jspecify.annotations.NullMarked;
