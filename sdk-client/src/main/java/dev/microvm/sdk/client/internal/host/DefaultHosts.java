package dev.microvm.sdk.client.internal.host;

import dev.microvm.sdk.client.host.AbandonedMicrovm;
import dev.microvm.sdk.client.host.Evacuation;
import dev.microvm.sdk.client.host.HostUsage;
import dev.microvm.sdk.client.host.Hosts;
import dev.microvm.sdk.client.internal.lifecycle.plan.Evacuations;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSite;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSnapshot;
import dev.microvm.sdk.client.internal.lifecycle.state.Member;
import dev.microvm.sdk.client.internal.rest.Api;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.ConflictException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.HostNotes;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.MicrovmView;
import dev.microvm.sdk.model.internal.support.net.Endpoint;
import dev.microvm.sdk.model.internal.support.text.Spelling;
import dev.microvm.sdk.model.internal.support.text.Summaries;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** The handle on all hosts. */
public record DefaultHosts(Api api) implements Hosts {
    @Override
    public List<HostUsage> usage() {
        return usage(AllClusters.discover(api).read());
    }

    private static List<HostUsage> usage(List<ClusterSnapshot> clusters) {
        Map<String, List<ClusterSnapshot>> users = new TreeMap<>();
        for (ClusterSnapshot cluster : clusters) {
            Stream.of(
                            cluster.infrastructure().stream()
                                    .flatMap(found -> new HostNotes(found).allHosts().stream())
                                    .map(HostNotes::endpointOf),
                            cluster.hostsInUse().stream(),
                            cluster.microvms().stream().flatMap(microvm -> Member.hostOf(microvm).stream()))
                    .flatMap(Function.identity())
                    .distinct()
                    .forEach(host -> users.computeIfAbsent(host, unused -> new ArrayList<>())
                            .add(cluster));
        }
        return users.entrySet().stream()
                .map(host -> usage(host.getKey(), host.getValue()))
                .toList();
    }

    private static HostUsage usage(String host, List<ClusterSnapshot> clusters) {
        List<MicrovmView> microvms = clusters.stream()
                .flatMap(cluster -> new Evacuations(cluster, host, false).microvms().stream())
                .map(MicrovmView::new)
                .toList();
        return HostUsage.builder()
                .endpoint(host)
                .clusters(clusters.stream().map(AllClusters::nameOf).toList())
                .machines(microvms.stream()
                        .map(MicrovmView::object)
                        .map(microvm -> microvm.namespace() + "/"
                                + microvm.owner(Kind.MACHINE).orElse(microvm.name()))
                        .sorted()
                        .toList())
                .vcpu(microvms.stream().mapToLong(MicrovmView::vcpu).sum())
                .memoryMb(microvms.stream().mapToLong(MicrovmView::memoryMb).sum())
                .drained(clusters.stream()
                        .flatMap(cluster -> cluster.infrastructure().stream())
                        .anyMatch(found -> new HostNotes(found).drained().contains(host)))
                .build();
    }

    @Override
    public Evacuation drain(String endpoint) {
        requireEndpoint(endpoint);
        AllClusters all = AllClusters.discover(api);
        List<ClusterSnapshot> clusters = all.read();
        unknown(endpoint, clusters).ifPresent(message -> {
            throw new NotFoundException(message);
        });
        List<String> refusals = clusters.stream()
                .flatMap(cluster -> new Evacuations(cluster, endpoint, false)
                        .refusal().map(why -> AllClusters.nameOf(cluster) + ": " + why).stream())
                .toList();
        if (!refusals.isEmpty()) {
            throw new ConflictException(Summaries.of("Cannot drain " + endpoint, refusals));
        }
        return new DefaultEvacuation(all, endpoint, false).begin(clusters);
    }

    @Override
    public Evacuation abandon(String endpoint) {
        requireEndpoint(endpoint);
        AllClusters all = AllClusters.discover(api);
        List<ClusterSnapshot> clusters = all.read();
        // This is only a warning, because an earlier call may have unblocked the deletion of the host's last cluster.
        unknown(endpoint, clusters).ifPresent(api.warnings());
        return new DefaultEvacuation(all, endpoint, true).begin(clusters);
    }

    @Override
    public List<AbandonedMicrovm> restore(String endpoint) {
        requireEndpoint(endpoint);
        AllClusters all = AllClusters.discover(api);
        List<ClusterSnapshot> clusters = all.read();
        List<AbandonedMicrovm> left = clusters.stream()
                .flatMap(cluster -> DefaultEvacuation.abandoned(new Evacuations(cluster, endpoint, false)))
                .toList();
        unknown(endpoint, clusters).filter(unused -> left.isEmpty()).ifPresent(message -> {
            throw new NotFoundException(message);
        });
        // Warn first, because this call erases the record of these microVMs and the caller may crash before it returns.
        left.forEach(microvm -> api.warnings()
                .accept("The microVM " + microvm.namespace() + "/" + microvm.id() + " with the uid " + microvm.uid()
                        + " was left on " + endpoint + "; delete it there"));
        for (ClusterSnapshot cluster : clusters) {
            cluster.infrastructure()
                    .filter(found -> !restored(found, endpoint).equals(found))
                    .ifPresent(found -> restore(all.siteOf(cluster), found.name(), endpoint));
        }
        return left;
    }

    private static void restore(ClusterSite site, String infrastructure, String host) {
        try {
            site.resources(Kind.MICROVM_CLUSTER)
                    .edit(
                            infrastructure,
                            stored -> Unstructured.fromTree(
                                    restored(CapiObject.of(stored), host).tree()));
        } catch (NotFoundException e) {
            // The cluster has just been deleted.
        }
    }

    private static CapiObject restored(CapiObject infrastructure, String host) {
        HostNotes notes = new HostNotes(infrastructure);
        Set<String> drained = new HashSet<>(notes.drained());
        CapiObject listed = drained.remove(host) ? notes.withDrained(drained) : infrastructure;
        return new HostNotes(listed)
                .with(HostNotes.ABANDONED, notes.read(HostNotes.ABANDONED).without(host));
    }

    private static void requireEndpoint(String endpoint) {
        Endpoint.problem(endpoint).ifPresent(problem -> {
            throw new IllegalArgumentException("The endpoint \"" + endpoint + "\" " + problem);
        });
    }

    private static Optional<String> unknown(String endpoint, List<ClusterSnapshot> clusters) {
        List<String> known = usage(clusters).stream().map(HostUsage::endpoint).toList();
        return known.contains(endpoint)
                ? Optional.empty()
                : Optional.of(
                        "No cluster that you may read has the host " + endpoint + Spelling.suggestion(endpoint, known));
    }

    @Override
    public String toString() {
        return "Hosts";
    }
}
