package dev.microvm.sdk.model.internal.clusterapi.view;

import dev.microvm.sdk.model.infra.v1alpha1.MicrovmHost;
import dev.microvm.sdk.model.internal.document.tree.ContentHash;
import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.MalformedJsonException;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The annotations in which the SDK records facts about a MicrovmCluster's hosts. Each is a JSON object keyed by
 * endpoint, and a malformed one counts as empty.
 */
public record HostNotes(CapiObject object) {
    /** The hosts' declared {@code vcpu} and {@code memoryMb}. */
    public static final String CAPACITY = "microvm.dev/host-capacity";

    /** For each drained host, its {@code entry} in the list of hosts and its {@code index} there. */
    public static final String DRAINED = "microvm.dev/drained-hosts";

    /** For each abandoned host, the ids of the microVMs that were left there, by their uids. */
    public static final String ABANDONED = "microvm.dev/abandoned-microvms";

    public Tree read(String annotation) {
        try {
            return object.hasAnnotation(annotation) ? Json.readTree(object.annotation(annotation)) : Tree.EMPTY;
        } catch (MalformedJsonException e) {
            return Tree.EMPTY;
        }
    }

    public CapiObject with(String annotation, Tree byEndpoint) {
        return object.withAnnotation(
                annotation, byEndpoint.isEmpty() ? "" : Json.toText(ContentHash.sorted(byEndpoint)));
    }

    public Set<String> drained() {
        return read(DRAINED).keySet();
    }

    /** Returns the list of hosts as it would be if none had been drained. */
    public List<Tree> allHosts() {
        List<Tree> hosts = new ArrayList<>(object.trees(ProviderField.HOSTS));
        Set<String> listed = hosts.stream().map(HostNotes::endpointOf).collect(Collectors.toSet());
        Tree drained = read(DRAINED);
        drained.keySet().stream()
                .map(drained::tree)
                .filter(note -> !listed.contains(endpointOf(note.tree("entry"))))
                .sorted(Comparator.comparingLong(note -> note.integer("index").orElse(0)))
                .forEach(note -> hosts.add(
                        (int) Math.max(
                                0, Math.min(hosts.size(), note.integer("index").orElse(0))),
                        note.tree("entry")));
        return hosts;
    }

    /** Returns the object with exactly these of {@link #allHosts()} moved from its list to {@link #DRAINED}. */
    public CapiObject withDrained(Set<String> endpoints) {
        List<Tree> all = allHosts();
        Tree.Builder notes = Tree.builder();
        for (int i = 0; i < all.size(); i++) {
            if (endpoints.contains(endpointOf(all.get(i)))) {
                notes.put(endpointOf(all.get(i)), Tree.of("index", i, "entry", all.get(i)));
            }
        }
        List<Tree> listed = all.stream()
                .filter(host -> !endpoints.contains(endpointOf(host)))
                .toList();
        return all.isEmpty() ? object : with(DRAINED, notes.build()).with(ProviderField.HOSTS, listed);
    }

    public static String endpointOf(Tree host) {
        return MicrovmHost.fromTree(host).endpoint().orElse("");
    }
}
