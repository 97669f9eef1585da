package dev.microvm.sdk.client.internal.cluster;

import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSite;
import dev.microvm.sdk.client.internal.lifecycle.state.Neighbours;
import dev.microvm.sdk.client.internal.lifecycle.state.ObjectKey;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.ClusterField;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.net.Endpoint;
import dev.microvm.sdk.model.manifest.Manifests;
import dev.microvm.sdk.model.validation.Finding;
import dev.microvm.sdk.model.validation.Validator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Checks that a cluster's endpoint is not already used by another cluster on the server. */
final class SharedEndpoints {
    private static final String RULE = "endpoint-shared";

    private SharedEndpoints() {}

    /** Returns a finding if another cluster has the endpoint, unless the caller has switched the rule off. */
    static Optional<Finding> find(
            ClusterSite site, List<CapiObject> objects, Neighbours neighbours, Validator validator) {
        List<CapiObject> own = objects.stream()
                .filter(object -> ObjectKey.of(object).is(Kind.CLUSTER)
                        || ObjectKey.of(object).is(Kind.MICROVM_CLUSTER))
                .toList();
        String name = site.namespace() + "/" + site.name();
        Endpoint endpoint = new Neighbours(
                        own.stream().filter(object -> object.is(Kind.CLUSTER)).toList(), own)
                .endpoints()
                .get(name);
        if (endpoint == null) {
            return Optional.empty();
        }
        return neighbours.endpoints().entrySet().stream()
                .filter(other ->
                        !other.getKey().equals(name) && other.getValue().isSameAs(endpoint))
                .findFirst()
                .flatMap(
                        other -> judged(site, own, endpoint, validator)
                                .map(
                                        finding -> finding.withMessage(
                                                endpoint + " is the endpoint of cluster " + other.getKey()
                                                        + ", so cluster " + name
                                                        + " cannot have it too. Give it another, or ignore this rule if the two are in separate networks")));
    }

    /**
     * Validates the cluster together with a dummy Cluster on the same endpoint. Only the validator knows whether the
     * rule is switched off, either globally or for these objects.
     */
    private static Optional<Finding> judged(
            ClusterSite site, List<CapiObject> own, Endpoint endpoint, Validator validator) {
        CapiObject twin = new CapiObject(Kind.CLUSTER
                        .blank(site.layout())
                        .tree()
                        .with("metadata", Tree.of("name", site.name() + "-twin")))
                .with(ClusterField.ENDPOINT_HOST, endpoint.host())
                .with(ClusterField.ENDPOINT_PORT, endpoint.port());
        Manifests both = Manifests.of(Stream.concat(Stream.of(twin), own.stream())
                .map(object -> Unstructured.fromTree(object.tree()))
                .toList());
        return validator.validate(both).findings().stream()
                .filter(finding -> finding.rule().equals(RULE))
                .findFirst();
    }
}
