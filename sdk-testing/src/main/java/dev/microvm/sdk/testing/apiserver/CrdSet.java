package dev.microvm.sdk.testing.apiserver;

import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.catalog.BundledCrds;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The CRDs with which a server starts. */
final class CrdSet {
    private final List<Tree> added = new ArrayList<>();
    private List<Tree> provider = List.of();
    private List<Tree> clusterApi = List.of();

    void provider(ProviderRelease release) {
        provider = BundledCrds.provider(release);
    }

    void clusterApi(ClusterApiVersion version) {
        clusterApi = BundledCrds.clusterApi(version);
    }

    void add(Tree crd) {
        added.add(crd);
    }

    List<Tree> bundled() {
        return Stream.concat(provider.stream(), clusterApi.stream()).toList();
    }

    /** Returns the CRDs. If several have the same name, the one that was added last wins. */
    List<Tree> all() {
        Map<String, Tree> byName = new LinkedHashMap<>();
        Stream.concat(bundled().stream(), added.stream())
                .forEach(crd -> byName.put(crd.string("metadata", "name"), crd));
        return List.copyOf(byName.values());
    }
}
