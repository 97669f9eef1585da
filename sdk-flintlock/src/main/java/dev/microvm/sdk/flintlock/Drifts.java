package dev.microvm.sdk.flintlock;

import dev.microvm.sdk.flintlock.internal.wire.Ulid;
import dev.microvm.sdk.model.internal.flintlock.ProviderId;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Compares what hosts have with what is expected. */
final class Drifts {
    private final Map<String, ProviderId> expected = new LinkedHashMap<>();

    Drifts(Collection<String> entries) {
        for (String entry : entries) {
            ProviderId id = ProviderId.parse(entry).orElse(new ProviderId("", entry));
            if (Ulid.time(id.uid()).isEmpty()) {
                throw new IllegalArgumentException("\"" + entry + "\" is neither a uid nor a provider id");
            }
            expected.put(entry, id);
        }
    }

    /** Matches by uid alone, since one host may go by several names. */
    Drift compare(FleetResult<List<Microvm>> listed) {
        Drift.Builder drift = Drift.builder().failures(listed.failures());
        Set<String> wanted = expected.values().stream().map(ProviderId::uid).collect(Collectors.toSet());
        Set<String> seen = new HashSet<>();
        listed.results().forEach((endpoint, all) -> {
            List<Microvm> staying = all.stream()
                    .filter(vm -> !vm.state().equals(MicrovmState.DELETING))
                    .toList();
            staying.forEach(vm -> seen.add(vm.uid()));
            List<Microvm> orphans =
                    staying.stream().filter(vm -> !wanted.contains(vm.uid())).toList();
            if (!orphans.isEmpty()) {
                drift.putOrphaned(endpoint, orphans);
            }
        });
        expected.forEach((entry, id) -> {
            if (seen.contains(id.uid())) {
                return;
            }
            boolean searched = id.endpoint().isEmpty()
                    ? listed.succeeded() && !listed.results().isEmpty()
                    : listed.results().containsKey(id.endpoint());
            if (searched) {
                drift.addMissing(entry);
            } else {
                drift.addUnverified(entry);
            }
        });
        return drift.build();
    }
}
