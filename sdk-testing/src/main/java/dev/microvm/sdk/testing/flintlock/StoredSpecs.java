package dev.microvm.sdk.testing.flintlock;

import dev.microvm.sdk.model.host.InterfaceSpec;
import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.host.StaticAddress;
import dev.microvm.sdk.model.host.VmProvider;
import dev.microvm.sdk.model.host.VolumeSpec;
import dev.microvm.sdk.model.internal.host.GuestData;
import dev.microvm.sdk.model.internal.host.ImageReference;
import dev.microvm.sdk.model.internal.tree.Tree;
import dev.microvm.sdk.model.internal.yaml.ParsedDocument;
import dev.microvm.sdk.model.internal.yaml.Yaml;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What the daemon adds to a spec, and what it leaves out when it returns one. */
final class StoredSpecs {
    private static final InterfaceSpec METADATA_INTERFACE = InterfaceSpec.tap("eth0")
            .withGuestMac("AA:FF:00:00:00:01")
            .withStaticAddress(StaticAddress.of("169.254.0.1/16"));

    /** The keys of cloud-config that survive when the daemon rewrites the vendor data. */
    private static final Set<String> KNOWN_KEYS = Set.of(
            "hostname",
            "fqdn",
            "users",
            "ssh_pwauth",
            "disable_root",
            "package_update",
            "final_message",
            "write_files",
            "runcmd",
            "bootcmd");

    private StoredSpecs() {}

    /** Returns the spec of the first reply. */
    static MicrovmSpec accepted(Plan plan, String uid, boolean recent) {
        MicrovmSpec spec = plan.spec();
        List<InterfaceSpec> nics = new ArrayList<>();
        if (plan.provider().equals(VmProvider.FIRECRACKER)
                && spec.networkInterfaces().stream()
                        .noneMatch(nic -> nic.deviceId().equals(METADATA_INTERFACE.deviceId()))) {
            nics.add(METADATA_INTERFACE);
        }
        spec.networkInterfaces().forEach(nic -> nics.add(nic.withBridge(Optional.empty())));
        return spec.toBuilder()
                .labels(Map.of())
                .provider(Optional.empty())
                .kernel(spec.kernel()
                        .withImage(ImageReference.clean(spec.kernel().image())))
                .initrd(spec.initrd().map(initrd -> initrd.withImage(ImageReference.clean(initrd.image()))))
                .rootVolume(volume(
                        spec.rootVolume()
                                .orElseGet(() -> VolumeSpec.builder().id("").build()),
                        recent))
                .additionalVolumes(spec.additionalVolumes().stream()
                        .map(volume -> volume(volume, recent))
                        .toList())
                .networkInterfaces(nics)
                .putMetadata(
                        GuestData.META_DATA, withInstanceId(spec.metadata().getOrDefault(GuestData.META_DATA, ""), uid))
                .build();
    }

    private static VolumeSpec volume(VolumeSpec volume, boolean recent) {
        return volume.withImage(volume.image().map(ImageReference::clean))
                .withMountPoint(volume.mountPoint().filter(path -> recent));
    }

    private static String withInstanceId(String encoded, String uid) {
        Map<String, String> sorted = new TreeMap<>(
                GuestData.decode(encoded).flatMap(GuestData::flatMap).orElseThrow());
        if (!sorted.getOrDefault("instance_id", "").isEmpty()) {
            return encoded;
        }
        sorted.put("instance_id", uid);
        return GuestData.encode(Yaml.write(sorted));
    }

    /** Returns a stored spec with the documents that the daemon writes when it starts the microVM. */
    static MicrovmSpec started(MicrovmSpec stored, Plan plan, boolean recent) {
        MicrovmSpec.Builder spec = stored.toBuilder();
        List<List<String>> mounts = mounts(plan.spec().additionalVolumes(), recent);
        if (!mounts.isEmpty()) {
            Map<String, @Nullable Object> config = new LinkedHashMap<>(vendorData(stored));
            config.keySet().retainAll(KNOWN_KEYS);
            config.put("mounts", mounts);
            spec.putMetadata(GuestData.VENDOR_DATA, GuestData.encode(GuestData.cloudConfig(config)));
        }
        if (plan.provider().equals(VmProvider.CLOUD_HYPERVISOR)
                && stored.kernel().addNetworkConfig()) {
            spec.putMetadata(GuestData.NETWORK_CONFIG, GuestData.encode(Yaml.write(networkConfig(stored))));
        }
        return spec.build();
    }

    private static List<List<String>> mounts(List<VolumeSpec> volumes, boolean recent) {
        List<List<String>> mounts = new ArrayList<>();
        for (int i = 0; i < volumes.size(); i++) {
            VolumeSpec volume = volumes.get(i);
            String device = recent && volume.virtiofsPath().isPresent() ? volume.id() : "vd" + (char) ('b' + i);
            volume.mountPoint().ifPresent(path -> mounts.add(List.of(device, path)));
        }
        return mounts;
    }

    private static Tree vendorData(MicrovmSpec spec) {
        String text = GuestData.decode(spec.metadata().getOrDefault(GuestData.VENDOR_DATA, ""))
                .orElse("");
        List<ParsedDocument> documents = Yaml.readAll(text);
        return !documents.isEmpty() && documents.get(0).value() instanceof Tree tree ? tree : Tree.EMPTY;
    }

    private static Tree networkConfig(MicrovmSpec spec) {
        Tree.Builder ethernets = Tree.builder();
        for (InterfaceSpec nic : spec.networkInterfaces()) {
            ethernets.put(
                    nic.deviceId(),
                    Tree.builder()
                            .put("dhcp4", nic.staticAddress().isEmpty())
                            .putUnlessEmpty(
                                    "addresses",
                                    nic.staticAddress().map(StaticAddress::address).stream()
                                            .toList())
                            .build());
        }
        return Tree.of("version", 2, "ethernets", ethernets.build());
    }
}
