package dev.microvm.sdk.model.internal.validation;

import dev.microvm.sdk.model.internal.clusterapi.view.ClusterField;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.support.net.Cidr;
import dev.microvm.sdk.model.internal.support.net.Endpoint;
import dev.microvm.sdk.model.internal.support.net.IpAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The rules for a cluster's endpoint and its address ranges. */
final class NetworkChecks {

    /** A limit that is higher than any real network needs, and low enough to compare all pairs. */
    private static final int MAX_RANGES = 100;

    static final List<Check> ALL = List.of(
            Check.of(
                    "endpoint-missing",
                    "The Cluster or its MicrovmCluster has a `controlPlaneEndpoint`.",
                    List.of(Kind.MICROVM_CLUSTER),
                    NetworkChecks::missing),
            Check.of(
                    "endpoint-incomplete",
                    "A `controlPlaneEndpoint` has a bare host and a port.",
                    List.of(Kind.CLUSTER, Kind.MICROVM_CLUSTER),
                    NetworkChecks::incomplete),
            Check.of(
                    "endpoint-differs",
                    "A Cluster and its MicrovmCluster do not give different endpoints.",
                    List.of(Kind.CLUSTER),
                    NetworkChecks::differs),
            Check.of("endpoint-shared", "No two clusters have one endpoint.", NetworkChecks::shared),
            Check.of(
                    "cidr-overlap",
                    "Pod and service ranges do not overlap.",
                    List.of(Kind.CLUSTER),
                    NetworkChecks::overlap),
            Check.of(
                    "address-in-cidr",
                    "The endpoint and the hosts lie outside the pod and service ranges.",
                    List.of(Kind.CLUSTER),
                    NetworkChecks::addresses));

    private NetworkChecks() {}

    /** Returns the object whose endpoint a cluster uses: the Cluster's own wins. */
    static Optional<Subject> endpointHolder(Subject cluster, Inventory objects) {
        return Optional.of(cluster)
                .filter(NetworkChecks::hasEndpoint)
                .or(() -> objects.infrastructureOf(cluster).filter(NetworkChecks::hasEndpoint));
    }

    static Field hostOf(Subject holder) {
        return holder.at(ClusterField.ENDPOINT_HOST);
    }

    private static long portOf(Subject holder) {
        return holder.at(ClusterField.ENDPOINT_PORT).integerOr(0);
    }

    private static boolean hasEndpoint(Subject subject) {
        return !hostOf(subject).string().isEmpty() || portOf(subject) != 0;
    }

    private static String endpointOf(Subject holder) {
        return hostOf(holder).string().toLowerCase(Locale.ROOT) + ":" + portOf(holder);
    }

    private static void missing(Subject pool, Check.Scope scope) {
        Optional<Subject> cluster = scope.objects().clusterOf(pool);
        if (!hasEndpoint(pool) && cluster.filter(NetworkChecks::hasEndpoint).isEmpty()) {
            scope.report(
                    cluster.isPresent(),
                    pool,
                    pool.at(ClusterField.ENDPOINT),
                    "without an endpoint here or on its Cluster, this never becomes ready; give a free address and the"
                            + " port 6443");
        }
    }

    private static void incomplete(Subject subject, Check.Scope scope) {
        if (hasEndpoint(subject) && !Endpoint.isHost(hostOf(subject).string())) {
            scope.error(subject, hostOf(subject), "must be an address or a DNS name, with no scheme and no port");
        }
        if (hasEndpoint(subject) && (portOf(subject) < 1 || portOf(subject) > 65_535)) {
            scope.error(
                    subject, subject.at(ClusterField.ENDPOINT_PORT), "must be from 1 to 65535; the usual port is 6443");
        }
    }

    private static void differs(Subject cluster, Check.Scope scope) {
        scope.objects()
                .infrastructureOf(cluster)
                .filter(pool -> hasEndpoint(pool)
                        && hasEndpoint(cluster)
                        && !endpointOf(pool).equals(endpointOf(cluster)))
                .ifPresent(pool -> scope.warning(
                        pool,
                        pool.at(ClusterField.ENDPOINT),
                        "this is ignored, since the Cluster has " + endpointOf(cluster) + "; keep only one of them"));
    }

    private static void shared(Check.Scope scope) {
        Inventory objects = scope.objects();
        Map<String, Subject> users = new HashMap<>();
        Stream<Subject> ownerless = objects.all(Kind.MICROVM_CLUSTER)
                .filter(pool -> objects.clusterOf(pool).isEmpty());
        Stream.concat(objects.all(Kind.CLUSTER), ownerless)
                .forEach(cluster -> endpointHolder(cluster, objects).ifPresent(holder -> {
                    Subject other = users.putIfAbsent(endpointOf(holder), cluster);
                    if (other != null && !other.key().equals(cluster.key())) {
                        scope.error(
                                holder,
                                holder.at(ClusterField.ENDPOINT),
                                endpointOf(holder) + " is also the endpoint of " + other.key() + "; give each its own");
                    }
                }));
    }

    private record Range(Field field, Cidr cidr, String use) {
        @Override
        public String toString() {
            return "the " + use + " range " + field.string();
        }
    }

    private static List<Range> rangesOf(Subject cluster) {
        List<Range> ranges = new ArrayList<>();
        for (String use : List.of("pod", "service")) {
            for (Field block : cluster.at(use.equals("pod") ? ClusterField.POD_CIDRS : ClusterField.SERVICE_CIDRS)
                    .items()) {
                Cidr.parse(block.string()).ifPresent(cidr -> ranges.add(new Range(block, cidr, use)));
            }
        }
        return ranges.subList(0, Math.min(ranges.size(), MAX_RANGES));
    }

    private static void overlap(Subject cluster, Check.Scope scope) {
        List<Range> ranges = rangesOf(cluster);
        for (int i = 0; i < ranges.size(); i++) {
            Range range = ranges.get(i);
            ranges.subList(0, i).stream()
                    .filter(earlier -> earlier.cidr().overlaps(range.cidr()))
                    .findFirst()
                    .ifPresent(earlier ->
                            scope.error(cluster, range.field(), "overlaps " + earlier + "; move one of them"));
        }
    }

    private static void addresses(Subject cluster, Check.Scope scope) {
        List<Range> ranges = rangesOf(cluster);
        endpointHolder(cluster, scope.objects())
                .ifPresent(holder -> IpAddress.parse(hostOf(holder).string())
                        .flatMap(address -> clash(address, ranges))
                        .ifPresent(message -> scope.error(holder, hostOf(holder), message)));
        // The guests may be on another network than the one on which their host is managed.
        scope.objects()
                .infrastructureOf(cluster)
                .ifPresent(pool -> PlacementChecks.endpointsOf(pool)
                        .forEach(endpoint -> Endpoint.parse(endpoint.string())
                                .flatMap(Endpoint::address)
                                .flatMap(address -> clash(address, ranges))
                                .ifPresent(message -> scope.warning(pool, endpoint, message))));
    }

    private static Optional<String> clash(IpAddress address, List<Range> ranges) {
        return ranges.stream()
                .filter(range -> range.cidr().contains(address))
                .findFirst()
                .map(range -> "lies in " + range + ", so nodes would route it into the cluster; move the range");
    }
}
