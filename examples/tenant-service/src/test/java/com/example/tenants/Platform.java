package com.example.tenants;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.model.blueprint.BlueprintFiles;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.host.InterfaceSpec;
import dev.microvm.sdk.model.host.KernelSpec;
import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.host.VolumeSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/** The platform and the tenants that the tests share. */
final class Platform {
    static final Duration TIMEOUT = Duration.ofMinutes(1);
    static final String HOST_A = "host-a.example:9090";
    static final String HOST_B = "host-b.example:9090";
    static final Tenant ACME = new Tenant("acme", "192.0.2.10", "v1.33.4", 2);
    static final Tenant GLOBEX = new Tenant("globex", "192.0.2.11", "v1.33.4", 1);
    static final ClusterBlueprint BASE = BlueprintFiles.read(Path.of("src/test/resources/platform.yaml"));
    static final Map<String, String> IMAGES =
            Map.of("v1.33.4", "registry.example/node:1.33.4", "v1.34.1", "registry.example/node:1.34.1");

    private Platform() {}

    static TenantClusters service(MicrovmClient client) {
        return new TenantClusters(client, BASE, IMAGES);
    }

    static MicrovmSpec microvm(String namespace, String id) {
        return MicrovmSpec.builder()
                .namespace(namespace)
                .id(id)
                .kernel(KernelSpec.of("registry.example/kernel:6.1.102", "boot/vmlinux"))
                .rootVolume(VolumeSpec.ofImage("root", "registry.example/node:1.33.4"))
                .addNetworkInterface(InterfaceSpec.tap("eth1"))
                .build();
    }
}
