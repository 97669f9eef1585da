package dev.microvm.sdk.model.internal.validation;

import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.MachineField;
import dev.microvm.sdk.model.internal.clusterapi.view.ProviderField;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.support.net.Endpoint;
import dev.microvm.sdk.model.internal.support.net.ProxyUrl;
import dev.microvm.sdk.model.internal.support.text.Spelling;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The rules for the pool of hosts and for how the provider reaches them. */
final class PlacementChecks {
    private static final List<Kind> POOLS = List.of(Kind.MICROVM_CLUSTER);

    static final List<Check> ALL = List.of(
            Check.of("host-endpoint", "A host's endpoint is `host:port`.", POOLS, PlacementChecks::endpoints)
                    .inHostLayer(),
            Check.of("host-loopback", "A host's endpoint is not a loopback address.", POOLS, PlacementChecks::loopback)
                    .inHostLayer(),
            Check.of("proxy-url", "The proxy is a URL with a scheme, a host and a port.", POOLS, PlacementChecks::proxy)
                    .inHostLayer(),
            Check.of("host-duplicate", "No host is listed twice.", POOLS, PlacementChecks::duplicates),
            Check.of(
                    "no-control-plane-host",
                    "At least one host allows control-plane machines.",
                    POOLS,
                    PlacementChecks::controlPlaneHosts),
            Check.of(
                    "failure-domain",
                    "A `failureDomain` is the endpoint of one of the cluster's hosts.",
                    List.of(Kind.DEPLOYMENT, Kind.MACHINE_SET, Kind.MACHINE),
                    PlacementChecks::failureDomain));

    private PlacementChecks() {}

    static List<Field> hostsOf(Subject pool) {
        return pool.at(ProviderField.HOSTS).items();
    }

    static List<Field> endpointsOf(Subject pool) {
        return hostsOf(pool).stream().map(host -> host.child("endpoint")).toList();
    }

    private static void endpoints(Subject pool, Check.Scope scope) {
        for (Field endpoint : endpointsOf(pool)) {
            Endpoint.problem(endpoint.string())
                    .ifPresent(problem -> scope.error(pool, endpoint, "the endpoint " + problem));
        }
    }

    private static void loopback(Subject pool, Check.Scope scope) {
        boolean proxied = pool.at(ProviderField.PROXY).isPresent();
        for (Field endpoint : endpointsOf(pool)) {
            if (Endpoint.parse(endpoint.string()).filter(Endpoint::isLoopback).isPresent()) {
                scope.report(
                        !proxied,
                        pool,
                        endpoint,
                        endpoint.string() + " is " + (proxied ? "the proxy's own machine" : "the provider's own pod")
                                + "; give the address at which the management cluster reaches the host");
            }
        }
    }

    private static void proxy(Subject pool, Check.Scope scope) {
        Field url = pool.at(ProviderField.PROXY_URL);
        if (url.isPresent() && ProxyUrl.parse(url.string()).isEmpty()) {
            scope.error(pool, url, "must have a scheme, a host and a port, as in http://proxy.example:3128");
        }
    }

    private static void duplicates(Subject pool, Check.Scope scope) {
        Set<String> seen = new HashSet<>();
        for (Field endpoint : endpointsOf(pool)) {
            if (!seen.add(endpoint.string())) {
                scope.warning(
                        pool, endpoint, "this host is already listed, and only its last entry counts; remove one");
            }
        }
    }

    private static void controlPlaneHosts(Subject pool, Check.Scope scope) {
        List<Field> hosts = hostsOf(pool);
        if (!hosts.isEmpty() && hosts.stream().noneMatch(host -> host.tree().isTrue("controlplaneAllowed"))) {
            scope.warning(
                    pool,
                    pool.at(ProviderField.HOSTS),
                    "no host allows the control plane, so its machines land on any of them; set controlplaneAllowed on"
                            + " at least one");
        }
    }

    private static void failureDomain(Subject owner, Check.Scope scope) {
        Field domain = MachineField.FAILURE_DOMAIN.in(owner.root());
        if (domain.string().isEmpty() || !NodeChecks.runsOnMicrovms(owner)) {
            return;
        }
        List<Field> hosts = scope.objects()
                .clusterOf(owner)
                .flatMap(scope.objects()::infrastructureOf)
                .map(PlacementChecks::hostsOf)
                .orElse(List.of());
        List<String> endpoints =
                hosts.stream().map(host -> host.child("endpoint").string()).toList();
        Optional<Field> named = hosts.stream()
                .filter(host -> host.child("name").string().equals(domain.string()))
                .findFirst();
        if (endpoints.contains(domain.string())) {
            return;
        }
        if (named.isPresent()) {
            String endpoint = named.get().child("endpoint").string();
            scope.error(owner, domain, "this is a host's name, but it is dialled as an address; write " + endpoint);
        } else if (Endpoint.parse(domain.string()).isEmpty()) {
            scope.error(owner, domain, "this is dialled as an address; write a host's endpoint, with its port");
        } else if (!hosts.isEmpty()) {
            scope.warning(
                    owner,
                    domain,
                    "this is dialled although it is not one of the cluster's hosts; list it, or pick one that is"
                            + Spelling.suggestion(domain.string(), endpoints));
        }
    }
}
