package dev.microvm.sdk.model.blueprint;

import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.Violation;
import dev.microvm.sdk.model.internal.clusterapi.node.SuperAdminSwitch;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.KubernetesVersion;
import dev.microvm.sdk.model.internal.document.blueprintfile.BlueprintDocument;
import dev.microvm.sdk.model.internal.document.yaml.Limits;
import dev.microvm.sdk.model.internal.document.yaml.SyntaxProblem;
import dev.microvm.sdk.model.internal.kubernetes.meta.Names;
import dev.microvm.sdk.model.internal.support.net.Endpoint;
import dev.microvm.sdk.model.internal.support.text.Summaries;
import dev.microvm.sdk.model.manifest.Manifests;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks the conditions that a blueprint must meet before it can be rendered. */
final class BlueprintRules {
    static final String CODE = "blueprint";

    // These go into bootstrap data, which cloud-init runs as a Jinja template, so they must hold no Jinja.
    static final Pattern IMAGE = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._:/@-]*");
    private static final Pattern DEVICE = Pattern.compile("[A-Za-z0-9._-]{1,15}");

    private static final int MAX_POOLS = 1000;
    private static final int MAX_PATCHES = 5 * MAX_POOLS;

    private final ClusterBlueprint blueprint;
    private final Set<Violation> violations = new LinkedHashSet<>();

    private BlueprintRules(ClusterBlueprint blueprint) {
        this.blueprint = blueprint;
    }

    static void require(ClusterBlueprint blueprint) {
        if (blueprint.workerPools().size() > MAX_POOLS) {
            throw tooLarge(blueprint, "workerPools", "a blueprint has at most " + MAX_POOLS + " pools");
        }
        if (blueprint.patches().size() > MAX_PATCHES) {
            throw tooLarge(blueprint, "patches", "a blueprint has at most " + MAX_PATCHES + " patches");
        }
        BlueprintRules rules = new BlueprintRules(blueprint);
        rules.checkCluster();
        rules.checkPools();
        rules.checkAddons();
        rules.checkSettings();
        blueprint.extraObjects().ifPresent(rules::checkExtraObjects);
        new Credentials(blueprint).check(rules::refuse);
        if (!rules.violations.isEmpty()) {
            throw invalid(blueprint, List.copyOf(rules.violations));
        }
    }

    static InvalidException invalid(ClusterBlueprint blueprint, List<Violation> violations) {
        return new InvalidException(
                Summaries.of(
                        "The blueprint of " + blueprint.name() + " is invalid",
                        violations.stream().map(Violation::toString).toList()),
                violations);
    }

    /** Counts a rendered or embedded object against the size limits of one file, and throws if they are exceeded. */
    static void count(ClusterBlueprint blueprint, Resource object, Limits limits) {
        if (!limits.allows(object.toTree())) {
            throw tooLarge(blueprint, "", Limits.rendersTooMuch().message());
        }
    }

    private static InvalidException tooLarge(ClusterBlueprint blueprint, String field, String message) {
        return invalid(blueprint, List.of(Violation.of(field, SyntaxProblem.Kind.LIMIT.ruleId(), message)));
    }

    private void checkCluster() {
        if (!Names.dnsSubdomain(blueprint.name()).isEmpty()) {
            refuse("name", "use lower-case letters, digits, '-' and '.', with a letter or digit at each end");
        }
        blueprint.namespace().ifPresent(namespace -> checkLabel("namespace", namespace));
        if (blueprint.labels().containsKey(Keys.CLUSTER_NAME)) {
            refuse("labels", Keys.CLUSTER_NAME + " is always the blueprint's name; leave it out");
        }
        if (KubernetesVersion.parse(blueprint.kubernetesVersion()).isEmpty()) {
            refuse("kubernetesVersion", "\"" + blueprint.kubernetesVersion() + "\" is not a version like v1.33.4");
        }
        if (!Endpoint.isHost(blueprint.controlPlaneEndpoint())) {
            Endpoint.problem(blueprint.controlPlaneEndpoint())
                    .ifPresent(problem ->
                            refuse("controlPlaneEndpoint", "\"" + blueprint.controlPlaneEndpoint() + "\" " + problem));
        }
        if (!IMAGE.matcher(blueprint.kubeVipImage()).matches()) {
            refuse("kubeVipImage", "this is not the name of an image");
        }
        if (!blueprint.kubeVipInterface().stream().allMatch(DEVICE.asMatchPredicate())) {
            refuse("kubeVipInterface", "this is not the name of a network device");
        }
        if (blueprint.hosts().isEmpty()) {
            refuse("hosts", "add at least one host");
        }
        for (int i = 0; i < blueprint.hosts().size(); i++) {
            Host host = blueprint.hosts().get(i);
            if (host.vcpu().orElse(1) < 1) {
                refuse("hosts[" + i + "].vcpu", "must be at least 1");
            }
            if (host.memoryMb().orElse(1) < 1) {
                refuse("hosts[" + i + "].memoryMb", "must be at least 1");
            }
        }
    }

    private void checkPools() {
        Set<String> names = new HashSet<>(Set.of(Renderer.CONTROL_PLANE));
        Set<String> hosts =
                blueprint.hosts().stream().map(Host::endpoint).collect(Collectors.toCollection(LinkedHashSet::new));
        String listed = Summaries.shorten(hosts.toString());
        for (int i = 0; i < blueprint.workerPools().size(); i++) {
            WorkerPool pool = blueprint.workerPools().get(i);
            String field = "workerPools[" + i + "]";
            checkName(field, pool.name(), names);
            if (pool.replicas() < 0) {
                refuse(field + ".replicas", pool.replicas() + " is below 0");
            }
            pool.host()
                    .filter(host -> !hosts.contains(host))
                    .ifPresent(host -> refuse(field + ".host", host + " is not one of the hosts " + listed));
        }
    }

    private void checkSettings() {
        SettingsRules settings = new SettingsRules(this::refuse);
        settings.node("node", blueprint.node());
        settings.controlPlane("controlPlane", blueprint.controlPlane());
        checkFiles(
                settings,
                "controlPlane.node",
                blueprint.controlPlane().node(),
                blueprint.externalLoadBalancer() ? Set.of() : Set.of(SuperAdminSwitch.MANIFEST, KubeVip.HOSTS_FILE));
        for (int i = 0; i < blueprint.workerPools().size(); i++) {
            WorkerPool pool = blueprint.workerPools().get(i);
            String field = "workerPools[" + i + "]";
            settings.node(field + ".node", pool.node());
            checkFiles(settings, field + ".node", pool.node(), Set.of());
            pool.healthCheck().ifPresent(check -> settings.healthCheck(field + ".healthCheck", check));
            pool.autoscaling().ifPresent(bounds -> settings.autoscaling(field, pool.replicas(), bounds));
        }
    }

    private void checkFiles(SettingsRules settings, String field, NodeSettings own, Set<String> ofKubeVip) {
        Set<String> rendered = new HashSet<>(ofKubeVip);
        Stream.of(blueprint.node(), own)
                .flatMap(node -> node.registryMirrors().keySet().stream())
                .map(RegistryMirrors::pathFor)
                .forEach(rendered::add);
        settings.requireNoOverwrite("node", blueprint.node(), rendered);
        settings.requireNoOverwrite(field, own, rendered);
    }

    private void checkExtraObjects(String yaml) {
        try {
            for (Resource object : Manifests.parse(yaml).resources()) {
                if (BlueprintDocument.is(object)
                        || (object.apiVersion().startsWith(Kind.CLUSTER.group() + "/")
                                && object.kind().equals(Kind.CLUSTER.kind()))) {
                    refuse("extraObjects", "a blueprint is one cluster, so it cannot hold a " + object.kind());
                }
            }
        } catch (InvalidException e) {
            refuse("extraObjects", e.getMessage());
        }
    }

    private void checkAddons() {
        Limits limits = new Limits();
        Set<String> names = new HashSet<>();
        for (int i = 0; i < blueprint.addons().size(); i++) {
            Addon addon = blueprint.addons().get(i);
            String field = "addons[" + i + "]";
            checkName(field, addon.name(), names);
            List<Resource> objects;
            try {
                objects = Manifests.parse(addon.yaml()).resources();
            } catch (InvalidException e) {
                refuse(field + ".yaml", e.getMessage());
                continue;
            }
            if (objects.isEmpty()) {
                refuse(field + ".yaml", "there is no object in it");
            }
            objects.forEach(object -> count(blueprint, object, limits));
        }
    }

    private void checkName(String owner, String name, Set<String> taken) {
        checkLabel(owner + ".name", name);
        if (!taken.add(name)) {
            refuse(owner + ".name", "the name " + name + " is taken");
        }
    }

    private void checkLabel(String field, String name) {
        if (!Names.dnsLabel(name).isEmpty()) {
            refuse(field, "use up to 63 lower-case letters, digits and '-', with no '-' at either end");
        }
    }

    private void refuse(String field, String message) {
        if (violations.size() < Limits.MAX_PROBLEMS) {
            violations.add(Violation.of(field, CODE, message));
        }
    }
}
