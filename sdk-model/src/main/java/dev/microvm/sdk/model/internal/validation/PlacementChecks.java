package dev.microvm.sdk.model.internal.validation;

import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.MachineField;
import dev.microvm.sdk.model.internal.clusterapi.view.ProviderField;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.support.net.Endpoint;
import dev.microvm.sdk.model.internal.support.net.ProxyUrl;
import dev.microvm.sdk.model.internal.support.text.Spelling;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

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
                    PlacementChecks::failureDomains));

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

    /** The hosts of one cluster, which each of its pools and machines is compared with. */
    private record Hosts(Set<String> endpoints, Map<String, String> endpointsByName) {
        static Hosts of(Optional<Subject> pool) {
            Hosts hosts = new Hosts(new LinkedHashSet<>(), new HashMap<>());
            for (Field host : pool.map(PlacementChecks::hostsOf).orElse(List.of())) {
                String endpoint = host.child("endpoint").string();
                hosts.endpoints.add(endpoint);
                hosts.endpointsByName.putIfAbsent(host.child("name").string(), endpoint);
            }
            return hosts;
        }
    }

    private static void failureDomains(Check.Scope scope) {
        Inventory objects = scope.objects();
        Map<Optional<Subject>, Hosts> hosts = new HashMap<>();
        Stream.of(Kind.DEPLOYMENT, Kind.MACHINE_SET, Kind.MACHINE)
                .flatMap(objects::all)
                .filter(NodeChecks::runsOnMicrovms)
                .forEach(owner -> failureDomain(
                        owner,
                        hosts.computeIfAbsent(objects.clusterOf(owner).flatMap(objects::infrastructureOf), Hosts::of),
                        scope));
    }

    private static void failureDomain(Subject owner, Hosts hosts, Check.Scope scope) {
        Field domain = MachineField.FAILURE_DOMAIN.in(owner.root());
        if (domain.string().isEmpty() || hosts.endpoints().contains(domain.string())) {
            return;
        }
        String endpoint = hosts.endpointsByName().get(domain.string());
        if (endpoint != null) {
            scope.error(owner, domain, "this is a host's name, but it is dialled as an address; write " + endpoint);
        } else if (Endpoint.parse(domain.string()).isEmpty()) {
            scope.error(owner, domain, "this is dialled as an address; write a host's endpoint, with its port");
        } else if (!hosts.endpoints().isEmpty()) {
            scope.warning(
                    owner,
                    domain,
                    "this is dialled although it is not one of the cluster's hosts; list it, or pick one that is"
                            + Spelling.suggestion(domain.string(), hosts.endpoints()));
        }
    }
}
