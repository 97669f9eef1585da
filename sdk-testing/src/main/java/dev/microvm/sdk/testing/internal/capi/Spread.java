package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Keeps control-plane machines spread over the hosts that allow them. */
final class Spread {
    private Spread() {}

    /** Returns the allowed host with the fewest up-to-date machines, then the fewest in all. */
    static Optional<String> forNew(CapiObject cluster, List<CapiObject> machines, List<CapiObject> outdated) {
        return cluster.failureDomains().entrySet().stream()
                .filter(Map.Entry::getValue)
                .map(Map.Entry::getKey)
                .min(Comparator.<String>comparingLong(host -> countOn(host, machines) - countOn(host, outdated))
                        .thenComparingLong(host -> countOn(host, machines)));
    }

    /**
     * Chooses the machine to remove. It prefers, in this order, one with the delete annotation, an outdated one, an
     * unhealthy one, one on the fullest host, and the oldest.
     */
    static CapiObject toRemove(List<CapiObject> machines, List<CapiObject> outdated) {
        return Collections.min(
                machines,
                Comparator.<CapiObject, Boolean>comparing(machine -> !machine.hasAnnotation(Keys.DELETE_MACHINE))
                        .thenComparing(machine -> !outdated.contains(machine))
                        .thenComparing(ControlPlaneHealth::isHealthy)
                        .thenComparingLong(machine -> -countOn(hostOf(machine), machines))
                        .thenComparing(CapiObject::created));
    }

    private static long countOn(String host, List<CapiObject> machines) {
        return machines.stream().filter(machine -> hostOf(machine).equals(host)).count();
    }

    private static String hostOf(CapiObject machine) {
        return machine.failureDomain();
    }
}
