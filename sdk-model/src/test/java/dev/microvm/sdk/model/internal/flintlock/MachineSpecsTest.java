package dev.microvm.sdk.model.internal.flintlock;

import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.model.host.InterfaceSpec;
import dev.microvm.sdk.model.host.KernelSpec;
import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.host.StaticAddress;
import dev.microvm.sdk.model.host.VolumeSpec;
import dev.microvm.sdk.model.infra.v1alpha1.MicrovmMachine;
import dev.microvm.sdk.model.infra.v1alpha1.SshPublicKey;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class MachineSpecsTest {
    private static final MicrovmMachine MACHINE = MicrovmMachine.fromTree(Yaml.readTree("""
            apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
            kind: MicrovmMachine
            metadata: {name: worker-0, namespace: lab}
            spec:
              vcpu: 4294967300
              memoryMb: 2048
              provider: ""
              kernel: {image: r.example/kernel:1, filename: boot/vmlinux}
              kernelCmdline: {quiet: ""}
              rootVolume: {id: root, image: r.example/os:1, mountPoint: /, virtiofsPath: /srv}
              volumes: [{id: modules, image: r.example/modules:1, mountPoint: /lib/modules, readOnly: true}]
              networkInterfaces:
              - {guestDeviceName: eth1, type: tap, guestMac: ""}
              - {guestDeviceName: Eth2, type: tap, guestMac: "02:00:00:00:00:01", address: 10.0.0.2}
            """));

    @Test
    void aMachineMapsAsTheProviderMapsIt() {
        assertThat(MachineSpecs.of(MACHINE))
                .isEqualTo(MicrovmSpec.builder()
                        .id("worker-0")
                        .namespace("lab")
                        .vcpu(4)
                        .memoryMb(2048)
                        .kernel(KernelSpec.of("r.example/kernel:1", "boot/vmlinux")
                                .withCmdline(Map.of("quiet", "")))
                        .rootVolume(VolumeSpec.ofImage("root", "r.example/os:1"))
                        .addAdditionalVolume(VolumeSpec.ofImage("modules", "r.example/modules:1")
                                .withMountPoint("/lib/modules")
                                .withReadOnly(true))
                        .addNetworkInterface(InterfaceSpec.tap("eth1"))
                        .addNetworkInterface(InterfaceSpec.tap("Eth2")
                                .withGuestMac("02:00:00:00:00:01")
                                .withStaticAddress(StaticAddress.of("10.0.0.2")))
                        .build());
    }

    @Test
    void problemsPointAtTheMachinesOwnFields() {
        assertThat(MachineSpecs.problems(MachineSpecs.of(MACHINE), Optional.empty()))
                .extracting(problem -> MachineSpecs.machineField(problem.field()))
                .containsExactly("networkInterfaces[1].guestDeviceName", "networkInterfaces[1].address");
    }

    @Test
    void aCreateCarriesCloudInitAndFreshMacAddresses() {
        SshPublicKey key = SshPublicKey.builder()
                .user("ops")
                .authorizedKeys(List.of("ssh-ed25519 AAAA"))
                .build();

        MicrovmSpec spec = MachineSpecs.forCreate(MACHINE, "lab", List.of(key), "host-a.example:9090", "join");

        assertThat(spec.labels()).containsEntry("cluster-name", "lab");
        assertThat(spec.networkInterfaces().get(0).guestMac().orElseThrow()).matches("[0-9a-f][26ae](:[0-9a-f]{2}){5}");
        assertThat(spec.networkInterfaces().get(1).guestMac()).contains("02:00:00:00:00:01");
        assertThat(document(spec, "user-data")).isEqualTo("join");
        assertThat(Yaml.readTree(document(spec, "meta-data")))
                .isEqualTo(Map.of(
                        "local_hostname", "worker-0", "platform", "liquid_metal", "vm_host", "host-a.example:9090"));
        assertThat(document(spec, "vendor-data"))
                .startsWith("#cloud-config\n")
                .contains("name: ops", "ssh-ed25519 AAAA");
    }

    private static String document(MicrovmSpec spec, String name) {
        return GuestData.decode(spec.metadata().get(name)).orElseThrow();
    }
}
