package dev.microvm.sdk.testing.internal.apiserver.models;

import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import dev.microvm.sdk.model.internal.kubernetes.meta.LabelSelector;
import dev.microvm.sdk.model.internal.kubernetes.meta.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rules of the stored kinds that manifests most often break. The real server has many more. */
final class CommonRules {
    private static final List<String> COUNTS = List.of(
            "replicas", "minReadySeconds", "revisionHistoryLimit", "parallelism", "completions", "backoffLimit");
    private static final List<String> OPERATORS = List.of("In", "NotIn", "Exists", "DoesNotExist");
    private static final Map<String, List<String>> REQUIRED = Map.of(
            "Container", List.of("name", "image"),
            "CronJobSpec", List.of("schedule"),
            "PodSpec", List.of("containers"),
            "ReplicationControllerSpec", List.of("selector", "template"),
            "RoleRef", List.of("name"),
            "StorageClass", List.of("provisioner"));

    private final List<FieldError> errors = new ArrayList<>();
    private final String kind;

    private CommonRules(String kind) {
        this.kind = kind;
    }

    static List<FieldError> check(Tree shape, Tree object, @Nullable Tree old) {
        CommonRules rules = new CommonRules(shape.string(Shapes.TYPE));
        rules.errors.addAll(old == null ? rules.name(object) : rules.update(object, old));
        Object unused = Shapes.walk(shape, object, FieldPath.ROOT, (type, value, path) -> {
            if (value instanceof Tree struct) {
                rules.visit(type, struct, path);
            }
            return value;
        });
        return rules.errors;
    }

    private List<FieldError> name(Tree object) {
        Function<String, List<String>> rule = switch (kind) {
            case "Service" -> Names::dns1035Label;
            case "StatefulSet" -> Names::dnsLabel;
            case "Role",
                    "ClusterRole",
                    "RoleBinding",
                    "ClusterRoleBinding",
                    "CertificateSigningRequest",
                    "PodDisruptionBudget",
                    "Event" -> Names::pathSegment;
            default -> Names::dnsSubdomain;
        };
        String name = object.string("metadata", "name");
        return name.isEmpty()
                ? List.of()
                : FieldError.invalid(FieldPath.of("metadata", "name"), name, rule.apply(name));
    }

    private List<FieldError> update(Tree object, Tree old) {
        return switch (kind) {
            case "Deployment", "DaemonSet", "ReplicaSet", "Job" ->
                unchanged(object, old, "field is immutable", "spec", "selector");
            case "RoleBinding", "ClusterRoleBinding" -> unchanged(object, old, "cannot change roleRef", "roleRef");
            case "Service" ->
                Stream.of(object, old).allMatch(each -> each.at("spec", "clusterIP") != null)
                        ? unchanged(object, old, "may not change once set", "spec", "clusterIP")
                        : List.of();
            default -> List.of();
        };
    }

    private static List<FieldError> unchanged(Tree object, Tree old, String detail, String... path) {
        return Objects.equals(object.at(path), old.at(path))
                ? List.of()
                : List.of(FieldError.invalid(FieldPath.of(path), object.at(path), detail));
    }

    private void visit(String type, Tree value, FieldPath path) {
        REQUIRED.getOrDefault(type, List.of()).forEach(field -> require(value, path, field, ""));
        for (String field : type.endsWith("Spec") ? COUNTS : List.<String>of()) {
            atLeast(0, value, path, field, "must be greater than or equal to 0");
        }
        switch (type) {
            case "DeploymentSpec", "DaemonSetSpec", "ReplicaSetSpec", "StatefulSetSpec" -> workload(value, path);
            case "JobSpec" -> job(value, path);
            case "PodSpec" -> containers(value, path);
            case "ContainerPort" -> port(value, path, "containerPort");
            case "ServicePort" -> port(value, path, "port");
            case "ServiceSpec" -> service(value, path);
            case "HorizontalPodAutoscalerSpec" ->
                atLeast(
                        value.integer("minReplicas").orElse(1),
                        value,
                        path,
                        "maxReplicas",
                        "must be greater than or equal to `minReplicas`");
            case "HTTPIngressPath" -> require(value, path, "pathType", "pathType must be specified");
            case "PersistentVolumeClaimSpec" ->
                require(value, path, "accessModes", "at least 1 access mode is required");
            case "PolicyRule" -> require(value, path, "verbs", "verbs must contain at least one value");
            case "RoleRef" ->
                oneOf(
                        kind.equals("RoleBinding") ? List.of("Role", "ClusterRole") : List.of("ClusterRole"),
                        value,
                        path,
                        "kind");
            case "LabelSelectorRequirement" -> oneOf(OPERATORS, value, path, "operator");
            case "Subject" -> oneOf(List.of("ServiceAccount", "User", "Group"), value, path, "kind");
            default -> {}
        }
    }

    private void workload(Tree spec, FieldPath path) {
        require(spec, path, "selector", "");
        Tree labels = spec.tree("template", "metadata", "labels");
        if (spec.trees("selector", "matchExpressions").stream()
                        .allMatch(term -> OPERATORS.contains(term.string("operator")))
                && !LabelSelector.fromTree(spec.tree("selector")).selects(labels)) {
            errors.add(FieldError.invalid(
                    path.child("template").child("metadata").child("labels"),
                    labels.isEmpty() ? null : labels,
                    "`selector` does not match template `labels`"));
        }
        if (spec.containsKey("template")) {
            oneOf(
                    List.of("Always"),
                    spec.tree("template", "spec"),
                    path.child("template").child("spec"),
                    "restartPolicy");
        }
    }

    private void job(Tree spec, FieldPath path) {
        if (!List.of("OnFailure", "Never").contains(spec.string("template", "spec", "restartPolicy"))) {
            errors.add(FieldError.required(
                    path.child("template").child("spec").child("restartPolicy"),
                    "valid values: \"OnFailure\", \"Never\""));
        }
    }

    private void containers(Tree spec, FieldPath path) {
        Set<String> names = new HashSet<>();
        List<Tree> containers = spec.trees("containers");
        for (int i = 0; i < containers.size(); i++) {
            String name = containers.get(i).string("name");
            FieldPath place = path.child("containers").index(i).child("name");
            if (!name.isEmpty()) {
                errors.addAll(
                        names.add(name)
                                ? FieldError.invalid(place, name, Names.dnsLabel(name))
                                : List.of(FieldError.duplicate(place, name)));
            }
        }
    }

    private void service(Tree spec, FieldPath path) {
        oneOf(List.of("ClusterIP", "ExternalName", "LoadBalancer", "NodePort"), spec, path, "type");
        if (!spec.string("type").equals("ExternalName")
                && !spec.string("clusterIP").equals("None")) {
            require(spec, path, "ports", "");
        }
        List<Tree> ports = spec.trees("ports");
        for (int i = 0; i < ports.size() && ports.size() > 1; i++) {
            require(ports.get(i), path.child("ports").index(i), "name", "");
        }
    }

    private void port(Tree value, FieldPath path, String field) {
        long port = value.integer(field).orElse(0);
        if (port < 1 || port > 65_535) {
            errors.add(FieldError.invalid(path.child(field), port, "must be between 1 and 65535, inclusive"));
        }
        oneOf(List.of("SCTP", "TCP", "UDP"), value, path, "protocol");
    }

    private void require(Tree value, FieldPath path, String field, String detail) {
        if (!value.containsKey(field)) {
            errors.add(FieldError.required(path.child(field), detail));
        }
    }

    private void atLeast(long minimum, Tree value, FieldPath path, String field, String detail) {
        if (value.get(field) instanceof Long count && count < minimum) {
            errors.add(FieldError.invalid(path.child(field), count, detail));
        }
    }

    private void oneOf(List<String> choices, Tree value, FieldPath path, String field) {
        if (!choices.contains(value.string(field))) {
            errors.add(FieldError.notSupported(path.child(field), value.string(field), choices));
        }
    }
}
