package dev.microvm.sdk.testing.internal.capi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.ProviderField;
import dev.microvm.sdk.model.internal.flintlock.ProviderId;
import dev.microvm.sdk.testing.internal.controller.ObjectCache;
import dev.microvm.sdk.testing.internal.controller.ReconcileException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.zip.CRC32;

/** Picks the host of a MicrovmMachine as the provider does. */
final class HostChoice {
    private HostChoice() {}

    /** Returns the host that a MicrovmMachine has been placed on, or an empty string. */
    static String current(CapiObject microvm) {
        String named =
                ProviderId.parse(microvm.providerId()).map(ProviderId::endpoint).orElse("");
        return named.isEmpty() ? microvm.string(ProviderField.FAILURE_DOMAIN) : named;
    }

    static String of(CapiObject microvm, CapiObject machine, CapiObject cluster) {
        String pinned = machine.failureDomain();
        if (!pinned.isEmpty()) {
            return pinned;
        }
        if (!current(microvm).isEmpty()) {
            return current(microvm);
        }
        List<String> hosts = hosts(cluster);
        CRC32 checksum = new CRC32();
        checksum.update(microvm.name().getBytes(UTF_8));
        return hosts.get((int) (checksum.getValue() % hosts.size()));
    }

    /**
     * Picks a host as release v0.4.0 does. It keeps the choice recorded in the spec, and otherwise prefers the host
     * with the fewest machines.
     */
    static String ofFirstRelease(CapiObject microvm, CapiObject machine, CapiObject cluster, ObjectCache store) {
        String known = current(microvm).isEmpty() ? machine.failureDomain() : current(microvm);
        if (!known.isEmpty()) {
            return known;
        }
        List<String> used = store.inCluster(Kind.MICROVM_MACHINE, cluster).stream()
                .map(HostChoice::current)
                .toList();
        return Collections.min(hosts(cluster), Comparator.comparingInt(host -> Collections.frequency(used, host)));
    }

    private static List<String> hosts(CapiObject cluster) {
        List<String> hosts = List.copyOf(cluster.failureDomains().keySet());
        if (hosts.isEmpty()) {
            throw new ReconcileException("the Cluster has no failure domains, so there is no host to choose");
        }
        return hosts;
    }
}
