package dev.microvm.sdk.testing.internal.apiserver.models;

import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import io.kubernetes.client.custom.Quantity;
import io.kubernetes.client.custom.QuantityFormatException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The defaults that depend on other fields. The fixed ones are in {@code types.yaml}. */
final class Defaults {
    private static final String RBAC = "rbac.authorization.k8s.io";

    private Defaults() {}

    static Tree apply(Tree shape, Tree object) {
        return (Tree) Shapes.walk(shape, object, FieldPath.ROOT, (type, value, path) -> {
            if (type.equals(Shapes.QUANTITY)) {
                return quantity(value, path);
            }
            return value instanceof Tree struct ? of(type, struct) : value;
        });
    }

    /** Sets a field unless it has a value. */
    static Tree fill(Tree object, @Nullable Object value, String... path) {
        return object.at(path) == null && value != null ? object.withAt(value, path) : object;
    }

    private static Tree of(String type, Tree value) {
        return switch (type) {
            case "Container", "EphemeralContainer" -> fill(value, pullPolicy(value.string("image")), "imagePullPolicy");
            case "DeploymentStrategy", "DaemonSetUpdateStrategy" ->
                value.string("type").equals("RollingUpdate") ? fill(value, Tree.EMPTY, "rollingUpdate") : value;
            case "Job" -> job(value);
            case "NetworkPolicySpec" ->
                fill(
                        value,
                        value.containsKey("egress") ? List.of("Ingress", "Egress") : List.of("Ingress"),
                        "policyTypes");
            case "Pod" -> pod(value);
            case "PodSpec" ->
                fill(
                        fill(value, value.get("serviceAccount"), "serviceAccountName"),
                        value.get("serviceAccountName"),
                        "serviceAccount");
            case "ReplicationController" ->
                fill(
                        withLabelsOfTemplate(value),
                        value.at("spec", "template", "metadata", "labels"),
                        "spec",
                        "selector");
            case "ServicePort" ->
                Objects.equals(value.getOrDefault("targetPort", 0L), 0L)
                        ? value.with("targetPort", value.get("port"))
                        : value;
            case "ServiceSpec" -> service(value);
            case "Subject" -> value.string("kind").equals("ServiceAccount") ? value : fill(value, RBAC, "apiGroup");
            case "Volume" -> value.size() == 1 ? fill(value, Tree.EMPTY, "emptyDir") : value;
            default -> value;
        };
    }

    private static String quantity(Object value, FieldPath path) {
        try {
            Quantity parsed = Quantity.fromString(value.toString());
            // The client takes the binary suffix only for a number with no decimals, not even zeros.
            BigDecimal number = parsed.getNumber().stripTrailingZeros();
            return new Quantity(number.scale() < 0 ? number.setScale(0) : number, parsed.getFormat())
                    .toSuffixedString();
        } catch (QuantityFormatException | NumberFormatException | ArithmeticException e) {
            throw Failure.badRequest(path
                    + ": quantities must match the regular expression '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'");
        }
    }

    private static String pullPolicy(String image) {
        String name = image.substring(image.lastIndexOf('/') + 1);
        boolean latest = name.split("@", -1)[0].endsWith(":latest") || !(name.isEmpty() || name.contains(":"));
        return latest ? "Always" : "IfNotPresent";
    }

    private static Tree withLabelsOfTemplate(Tree object) {
        return fill(object, object.at("spec", "template", "metadata", "labels"), "metadata", "labels");
    }

    private static Tree job(Tree job) {
        Tree spec = job.tree("spec");
        return withLabelsOfTemplate(job)
                .with(
                        "spec",
                        Tree.builder()
                                .putUnlessEmpty("completions", spec.containsKey("parallelism") ? null : 1)
                                .put("parallelism", 1)
                                .put("backoffLimit", spec.containsKey("backoffLimitPerIndex") ? Integer.MAX_VALUE : 6)
                                .put("completionMode", "NonIndexed")
                                .put("manualSelector", false)
                                .put(
                                        "podReplacementPolicy",
                                        spec.containsKey("podFailurePolicy") ? "Failed" : "TerminatingOrFailed")
                                .put("suspend", false)
                                .putAll(spec)
                                .build());
    }

    /** Applies a Pod's defaults. In a Pod, unlike a template, a resource with only a limit gets an equal request. */
    private static Tree pod(Tree pod) {
        Tree result = fill(pod, true, "spec", "enableServiceLinks");
        for (String list : List.of("containers", "initContainers")) {
            result = result.withAt(
                    pod.trees("spec", list).stream()
                            .map(container -> container.withAt(
                                    container.tree("resources", "limits").toBuilder()
                                            .putAll(container.tree("resources", "requests"))
                                            .build(),
                                    "resources",
                                    "requests"))
                            .toList(),
                    "spec",
                    list);
        }
        return result;
    }

    private static Tree service(Tree spec) {
        String type = spec.string("type");
        Tree result = type.equals("ExternalName") ? spec : fill(spec, "Cluster", "internalTrafficPolicy");
        result = Allocations.hasNodePorts(spec) ? fill(result, "Cluster", "externalTrafficPolicy") : result;
        return type.equals("LoadBalancer") ? fill(result, true, "allocateLoadBalancerNodePorts") : result;
    }
}
