package dev.microvm.sdk.testing.flintlock;

import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.host.VmProvider;
import dev.microvm.sdk.model.host.VolumeSpec;
import dev.microvm.sdk.model.internal.flintlock.Additions;
import dev.microvm.sdk.model.internal.flintlock.GuestData;
import dev.microvm.sdk.model.internal.flintlock.ImageReference;
import dev.microvm.sdk.model.internal.flintlock.VendorData;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** What the daemon adds to a spec, and what it leaves out when it returns one. */
final class StoredSpecs {
    private static final VolumeSpec BLANK = VolumeSpec.builder().id("").build();

    private StoredSpecs() {}

    /** Returns the spec of the first reply. */
    static MicrovmSpec accepted(Plan plan, String uid, boolean recent) {
        MicrovmSpec spec = plan.spec();
        return spec.toBuilder()
                .labels(Map.of())
                .provider(Optional.empty())
                .kernel(spec.kernel()
                        .withImage(ImageReference.clean(spec.kernel().image())))
                .initrd(spec.initrd().map(initrd -> initrd.withImage(ImageReference.clean(initrd.image()))))
                .rootVolume(
                        spec.rootVolume().filter(root -> !root.equals(BLANK)).map(root -> volume(root, recent)))
                .additionalVolumes(spec.additionalVolumes().stream()
                        .map(volume -> volume(volume, recent))
                        .toList())
                .networkInterfaces(Additions.interfaces(spec, plan.provider()).stream()
                        .map(nic -> nic.withBridge(Optional.empty()))
                        .toList())
                .metadata(Additions.withInstanceId(spec.metadata(), uid))
                .build();
    }

    private static VolumeSpec volume(VolumeSpec volume, boolean recent) {
        return volume.withImage(volume.image().map(ImageReference::clean))
                .withMountPoint(volume.mountPoint().filter(path -> recent));
    }

    /** Returns a stored spec with the documents that the daemon writes when it starts the microVM. */
    static MicrovmSpec started(MicrovmSpec stored, Plan plan, boolean recent) {
        Map<String, String> documents = new LinkedHashMap<>(stored.metadata());
        VendorData.of(plan.spec(), recent).rewritten().ifPresent(text -> documents.put(GuestData.VENDOR_DATA, text));
        if (plan.provider().equals(VmProvider.CLOUD_HYPERVISOR)
                && stored.kernel().addNetworkConfig()) {
            documents.put(GuestData.NETWORK_CONFIG, Additions.networkConfig(stored.networkInterfaces()));
        }
        return stored.withMetadata(documents);
    }
}
