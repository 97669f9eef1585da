package dev.microvm.sdk.client.internal.cluster;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.client.cluster.ApplyOptions;
import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.cluster.ClusterStatus;
import dev.microvm.sdk.client.cluster.Clusters;
import dev.microvm.sdk.client.cluster.Plan;
import dev.microvm.sdk.client.internal.lifecycle.execute.ClusterChange;
import dev.microvm.sdk.client.internal.lifecycle.execute.EndpointLedger;
import dev.microvm.sdk.client.internal.lifecycle.execute.Executor;
import dev.microvm.sdk.client.internal.lifecycle.plan.GivenObjects;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSite;
import dev.microvm.sdk.client.internal.lifecycle.state.Goal;
import dev.microvm.sdk.client.internal.lifecycle.state.Neighbours;
import dev.microvm.sdk.client.internal.lifecycle.state.ObjectKey;
import dev.microvm.sdk.client.internal.lifecycle.state.StateReader;
import dev.microvm.sdk.client.internal.lifecycle.state.StatusReader;
import dev.microvm.sdk.client.internal.lifecycle.state.Validators;
import dev.microvm.sdk.client.internal.lifecycle.wait.StatusWatch;
import dev.microvm.sdk.client.internal.rest.Api;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.client.resource.Watch;
import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.internal.clusterapi.node.Hostnames;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.kubernetes.meta.ApiVersions;
import dev.microvm.sdk.model.internal.kubernetes.meta.Names;
import dev.microvm.sdk.model.manifest.Manifests;
import dev.microvm.sdk.model.validation.Finding;
import dev.microvm.sdk.model.validation.Layer;
import dev.microvm.sdk.model.validation.Report;
import dev.microvm.sdk.model.validation.Severity;
import dev.microvm.sdk.model.validation.Validator;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The handle on the clusters of a namespace.
 *
 * @param pinned whether the caller chose the namespace, so that a cluster may not name another
 * @param validator the validator that the caller gave, if any
 */
public record DefaultClusters(Api api, String namespace, boolean pinned, Optional<Validator> validator)
        implements Clusters {
    private record Target(ClusterSite site, ClusterChange request) {}

    public static Clusters of(Api api) {
        return new DefaultClusters(api, api.namespace(), false, Optional.empty());
    }

    @Override
    public Clusters inNamespace(String other) {
        if (!Names.dnsLabel(other).isEmpty()) {
            throw new IllegalArgumentException("No namespace can be named \"" + other + '"');
        }
        return new DefaultClusters(api, other, true, validator);
    }

    @Override
    public Clusters withValidator(Validator own) {
        return new DefaultClusters(api, namespace, pinned, Optional.of(own));
    }

    @Override
    public ClusterHandle apply(ClusterBlueprint blueprint) {
        return apply(blueprint, ApplyOptions.empty());
    }

    @Override
    public ClusterHandle apply(ClusterBlueprint blueprint, ApplyOptions options) {
        return apply(target(blueprint, options));
    }

    @Override
    public ClusterHandle apply(Manifests manifests) {
        return apply(manifests, ApplyOptions.empty());
    }

    @Override
    public ClusterHandle apply(Manifests manifests, ApplyOptions options) {
        return apply(target(manifests, options));
    }

    private static ClusterHandle apply(Target target) {
        DefaultClusterHandle handle = new DefaultClusterHandle(target.site());
        handle.takeStep(target.request());
        return handle;
    }

    @Override
    public Plan plan(ClusterBlueprint blueprint) {
        return plan(target(blueprint, ApplyOptions.empty()));
    }

    @Override
    public Plan plan(Manifests manifests) {
        return plan(target(manifests, ApplyOptions.empty()));
    }

    private static Plan plan(Target target) {
        return Executor.preview(target.site(), target.request());
    }

    private Target target(ClusterBlueprint blueprint, ApplyOptions options) {
        return target(layout -> blueprint.render(layout.version()), Optional.of(blueprint), options);
    }

    private Target target(Manifests manifests, ApplyOptions options) {
        return target(layout -> manifests, Optional.empty(), options);
    }

    private Target target(
            Function<Layout, Manifests> source, Optional<ClusterBlueprint> blueprint, ApplyOptions options) {
        requireNonNull(options, "options");
        Layout layout = ClusterSite.discoverLayout(api);
        Manifests manifests = source.apply(layout);
        manifests.documents().stream()
                .flatMap(document -> document.resource().stream())
                .forEach(object -> GivenObjects.requireNoTopology(CapiObject.of(object)));
        Validator judge =
                validator.orElseGet(() -> Validators.forInstalledProvider(api)).withClusterApi(layout.version());
        Report report =
                Report.of(blueprint.map(judge::validate).orElseGet(() -> judge.validate(manifests)).findings().stream()
                        .flatMap(finding -> withServedKinds(finding, manifests).stream())
                        .toList());
        if (!report.errors().stream().allMatch(DefaultClusters::dependsOnWhatIsStored)) {
            report.throwIfErrors();
        }
        Resource cluster = GivenObjects.clusterIn(manifests);
        String home = cluster.namespace().isEmpty() ? namespace : cluster.namespace();
        if (pinned && !home.equals(namespace)) {
            throw new IllegalArgumentException(
                    "Cluster " + home + "/" + cluster.name() + " is not in this handle's namespace, " + namespace);
        }
        ClusterSite site = new ClusterSite(api, layout, home, cluster.name());
        StateReader reader = new StateReader(site);
        List<CapiObject> given = GivenObjects.of(
                manifests, home, object -> reader.resources(object).type().namespaced());
        Optional<CapiObject> stored = site.find(Kind.CLUSTER, site.name());
        Neighbours neighbours = Neighbours.readIfNeeded(site, stored, given);
        List<Finding> findings = Stream.concat(
                        report.findings().stream(), SharedEndpoints.find(site, given, neighbours, judge).stream())
                .toList();
        // A cluster cannot be renamed, so for an existing cluster a problem with its name is only a warning.
        if (stored.isEmpty()) {
            Report.of(findings).throwIfErrors();
        } else if (findings.stream().anyMatch(DefaultClusters::isInGuest)) {
            requireNoNewGuestErrors(site, manifests, findings, judge);
        }
        List<String> warnings = findings.stream()
                .map(finding -> finding.withSeverity(Severity.WARNING).toString())
                .toList();
        List<CapiObject> objects = given.stream()
                .map(object ->
                        ObjectKey.of(object).is(Kind.MICROVM_CLUSTER) ? neighbours.withDrainedHosts(object) : object)
                .toList();
        return new Target(
                site, ClusterChange.toApply(Goal.ofObjects(objects, blueprint.isPresent()), options, warnings));
    }

    /**
     * Checks a finding about an unknown kind against the server. Other providers add kinds to Cluster API's groups, and
     * only the server knows those. The dry run validates their objects.
     */
    private Optional<Finding> withServedKinds(Finding finding, Manifests manifests) {
        if (!List.of("unknown-kind", "no-schema").contains(finding.rule())
                || Kind.named(finding.kind()).isPresent()) {
            return Optional.of(finding);
        }
        List<String> apiVersions = manifests.documents().stream()
                .flatMap(document -> document.resource().stream())
                .filter(object -> object.kind().equals(finding.kind()))
                .map(Resource::apiVersion)
                .distinct()
                .toList();
        if (finding.rule().equals("no-schema")
                && apiVersions.stream().map(ApiVersions::group).noneMatch(Kind::isGroupOfProviders)) {
            return Optional.of(finding);
        }
        return apiVersions.stream()
                        .allMatch(apiVersion -> api.discovery()
                                .findType(apiVersion, finding.kind())
                                .isPresent())
                ? Optional.empty()
                : Optional.of(
                        finding.severity().equals(Severity.ERROR)
                                ? finding
                                : finding.withRule("unknown-kind")
                                        .withSeverity(Severity.ERROR)
                                        .withMessage("the server has no kind " + finding.kind()
                                                + "; install its provider first"));
    }

    private static boolean dependsOnWhatIsStored(Finding finding) {
        return finding.rule().equals(Hostnames.RULE) || isInGuest(finding);
    }

    private static boolean isInGuest(Finding finding) {
        return finding.layer().equals(Layer.GUEST);
    }

    /** Throws for guest configuration errors that the change would introduce, and allows existing ones. */
    private static void requireNoNewGuestErrors(
            ClusterSite site, Manifests manifests, List<Finding> findings, Validator judge) {
        Set<String> errors = judge.validateUpdate(site.read().written(site::find), manifests).errors().stream()
                .filter(DefaultClusters::isInGuest)
                .map(Finding::message)
                .collect(Collectors.toSet());
        // Report the original findings, because they name the blueprint's fields if there is a blueprint.
        Report.of(findings.stream()
                        .filter(finding -> isInGuest(finding) && errors.contains(finding.message()))
                        .map(finding -> finding.withSeverity(Severity.ERROR))
                        .toList())
                .throwIfErrors();
    }

    @Override
    public String allocateEndpoint(String cluster, String range) {
        requireNonNull(range, "range");
        return new EndpointLedger(
                        new ClusterSite(api, ClusterSite.discoverLayout(api), namespace, requireClusterName(cluster)))
                .allocate(range);
    }

    @Override
    public ClusterHandle named(String name) {
        return new DefaultClusterHandle(api, namespace, requireClusterName(name));
    }

    private static String requireClusterName(String name) {
        if (!isClusterName(name)) {
            throw new IllegalArgumentException("No cluster can be named \"" + name + '"');
        }
        return name;
    }

    @Override
    public Optional<ClusterHandle> find(String name) {
        if (!isClusterName(name)) {
            return Optional.empty();
        }
        ClusterSite site = new ClusterSite(api, ClusterSite.discoverLayout(api), namespace, name);
        return site.find(Kind.CLUSTER, name)
                .filter(StatusReader::isOfMicrovms)
                .map(cluster -> new DefaultClusterHandle(site));
    }

    @Override
    public List<ClusterHandle> list() {
        return list(clusters -> clusters.inNamespace(namespace));
    }

    @Override
    public List<ClusterHandle> listInAllNamespaces() {
        return list(Resources::inAllNamespaces);
    }

    @Override
    public List<ClusterStatus> statuses() {
        return StatusReader.all(api, namespace);
    }

    @Override
    public List<ClusterStatus> statusesInAllNamespaces() {
        return StatusReader.all(api, "");
    }

    @Override
    public Watch watch(Consumer<? super ClusterStatus> listener) {
        return StatusWatch.start(api, namespace, listener);
    }

    @Override
    public Watch watchInAllNamespaces(Consumer<? super ClusterStatus> listener) {
        return StatusWatch.start(api, "", listener);
    }

    private List<ClusterHandle> list(UnaryOperator<Resources<Unstructured>> scope) {
        Layout layout = ClusterSite.discoverLayout(api);
        return scope.apply(api.resources(Kind.CLUSTER.type(layout))).list().stream()
                .map(CapiObject::of)
                .filter(StatusReader::isOfMicrovms)
                .sorted(Comparator.comparing(CapiObject::namespace).thenComparing(CapiObject::name))
                .<ClusterHandle>map(cluster ->
                        new DefaultClusterHandle(new ClusterSite(api, layout, cluster.namespace(), cluster.name())))
                .toList();
    }

    /** Tells whether a cluster can have this name, which must also be valid as a label value on every machine. */
    private static boolean isClusterName(String name) {
        return Names.dnsSubdomain(name).isEmpty() && Names.labelValue(name).isEmpty();
    }

    @Override
    public String toString() {
        return "Clusters[" + namespace + "]";
    }
}
