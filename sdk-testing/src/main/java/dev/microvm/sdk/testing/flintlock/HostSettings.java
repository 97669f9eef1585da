package dev.microvm.sdk.testing.flintlock;

import dev.microvm.sdk.flintlock.HostCapacity;
import dev.microvm.sdk.model.host.VmProvider;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The switches of one host, which a test may flip while calls are running. */
final class HostSettings {
    final Set<VmProvider> providers =
            new CopyOnWriteArraySet<>(List.of(VmProvider.FIRECRACKER, VmProvider.CLOUD_HYPERVISOR));
    final Set<String> missingImages = new CopyOnWriteArraySet<>();
    final Set<String> missingBridges = new CopyOnWriteArraySet<>();
    private final Set<List<String>> missingFiles = new CopyOnWriteArraySet<>();
    final AtomicBoolean forgetsDelete = new AtomicBoolean();

    volatile VmProvider defaultProvider = VmProvider.FIRECRACKER;
    volatile @Nullable String token;
    volatile @Nullable HostCapacity capacity;

    /** Whether the host is newer than v0.11.0. */
    volatile boolean recent = true;

    volatile boolean guestServices = true;
    volatile boolean hasParentInterface = true;
    volatile boolean backsOff;
    volatile boolean createsHeld;
    volatile boolean deletesHeld;
    volatile boolean agentsHeld;

    void remove(String image, String filename) {
        missingFiles.add(List.of(image, filename));
    }

    boolean lacks(String image, String filename) {
        return missingFiles.contains(List.of(image, filename));
    }
}
