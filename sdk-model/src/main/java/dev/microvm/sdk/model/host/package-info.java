/**
 * Describes a flintlock host and a microVM to run on it. Begin at {@link HostAccess} and {@link MicrovmSpec}.
 *
 * <pre>{@code
 * HostAccess access = HostAccess.builder().endpoint("host-a.example:9090").token(token).caCertificate(pem).build();
 * MicrovmSpec spec = MicrovmSpec.builder()
 *     .id("job-17")
 *     .kernel(KernelSpec.of("registry.example/kernel:6.1", "boot/vmlinux"))
 *     .rootVolume(VolumeSpec.ofImage("root", "registry.example/ubuntu:24.04"))
 *     .addNetworkInterface(InterfaceSpec.tap("eth1"))
 *     .build();
 * }</pre>
 *
 * <p>All values are immutable. Building a spec does not validate it; the client and the validator do.
 */
@NullMarked
package dev.microvm.sdk.model.host;

import org.jspecify.annotations.NullMarked;
