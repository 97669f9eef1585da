package dev.microvm.sdk.model.internal.clusterapi.admission;

import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.CONTROL_PLANE;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.DEPLOYMENT;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.HEALTH_CHECK;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.MACHINE;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.MACHINE_SET;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.RESOURCE_SET;

import dev.microvm.sdk.model.internal.clusterapi.view.GroupField;
import dev.microvm.sdk.model.internal.clusterapi.view.HealthCheckField;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.clusterapi.view.MachineField;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import dev.microvm.sdk.model.internal.kubernetes.meta.GoText;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** The rules for machines and for the objects that make or select them. */
final class MachineRules {
    private static final Duration SHORTEST_STARTUP = Duration.ofSeconds(30);

    static final List<AdmissionRule> RULES = List.of(
            new AdmissionRule(
                    "version-syntax",
                    "A Kubernetes version has three numbers.",
                    "write it as in v1.33.4",
                    Set.of(CONTROL_PLANE, MACHINE, DEPLOYMENT, MACHINE_SET),
                    MachineRules::version),
            new AdmissionRule(
                    "selector-mismatch",
                    "A selector is well formed and matches the labels of its template.",
                    "give the template the labels that the selector asks for, or leave the selector empty",
                    Set.of(DEPLOYMENT, MACHINE_SET),
                    MachineRules::selectorMatches),
            new AdmissionRule(
                    "selector-empty",
                    "A MachineHealthCheck or a ClusterResourceSet has a selector that is well formed and not empty.",
                    "select by a label under matchLabels",
                    Set.of(HEALTH_CHECK, RESOURCE_SET),
                    MachineRules::selectorGiven),
            new AdmissionRule(
                    "selector-other-cluster",
                    "A MachineHealthCheck selects no cluster but its own.",
                    "leave the cluster's label out of the selector",
                    Set.of(HEALTH_CHECK),
                    MachineRules::selectorCluster),
            new AdmissionRule(
                    "cluster-name-immutable",
                    "An update keeps `clusterName`.",
                    "make a new object for the other cluster",
                    Set.of(DEPLOYMENT, MACHINE_SET, MACHINE, HEALTH_CHECK),
                    (request, errors) -> {
                        if (request.changes("spec.clusterName")) {
                            errors.add(FieldError.forbidden(FieldPath.of("spec", "clusterName"), "field is immutable"));
                        }
                    }),
            new AdmissionRule(
                    "cluster-names-differ",
                    "A v1beta2 MachineDeployment or MachineSet and its template name one cluster.",
                    "give both the Cluster's name",
                    Set.of(DEPLOYMENT, MACHINE_SET),
                    MachineRules::clusterNames),
            new AdmissionRule(
                    "rollout-bounds",
                    "`maxSurge` and `maxUnavailable` are numbers or percentages, and in v1beta2 not both 0.",
                    "use values such as 1 or 25%",
                    Set.of(DEPLOYMENT),
                    MachineRules::rolloutBounds),
            new AdmissionRule(
                    "remediation-bounds",
                    "The limits on replacing unhealthy machines are numbers or percentages.",
                    "use values such as 1 or 25%",
                    Set.of(DEPLOYMENT, HEALTH_CHECK),
                    MachineRules::remediationBounds),
            new AdmissionRule(
                    "bootstrap-required",
                    "A Machine, and in v1beta2 a machine template, has a source of bootstrap data.",
                    "refer to a kubeadm configuration under configRef",
                    Set.of(MACHINE, DEPLOYMENT, MACHINE_SET),
                    MachineRules::bootstrap),
            new AdmissionRule(
                    "startup-timeout",
                    "A health check's startup timeout is 0 or at least 30 seconds.",
                    "give nodes longer to start, or use 0 for no limit",
                    Set.of(HEALTH_CHECK),
                    MachineRules::startupTimeout));

    private MachineRules() {}

    private static void version(Request request, List<FieldError> errors) {
        boolean controlPlane = request.kind() == CONTROL_PLANE;
        Field version = controlPlane ? request.at("spec.version") : MachineField.VERSION.in(request.object());
        if ((controlPlane || version.isPresent())
                && Versions.parse(request.layout(), version.string()).isEmpty()) {
            errors.add(FieldError.invalid(version.path(), version.string(), "must be a valid semantic version"));
        }
    }

    private static void selectorMatches(Request request, List<FieldError> errors) {
        Field selector = request.at("spec.selector");
        Field labels = request.at("spec.template.metadata.labels");
        if (Selectors.read(selector, errors)
                .filter(read -> !read.matches(labels.tree()))
                .isPresent()) {
            String detail = "must match spec.selector " + GoText.quote(Selectors.text(selector));
            errors.add(
                    request.kind() == DEPLOYMENT
                            ? FieldError.forbidden(labels.path(), detail)
                            : FieldError.invalid(labels.path(), labels.tree(), detail));
        }
    }

    private static void selectorGiven(Request request, List<FieldError> errors) {
        boolean healthCheck = request.kind() == HEALTH_CHECK;
        Field selector = request.at(healthCheck ? "spec.selector" : "spec.clusterSelector");
        if (Selectors.read(selector, errors).isPresent() && Selectors.isEmpty(selector)) {
            String detail = "selector must not be empty";
            errors.add(
                    healthCheck
                            ? FieldError.required(selector.path(), detail)
                            : FieldError.invalid(selector.path(), selector.tree(), detail));
        }
    }

    private static void selectorCluster(Request request, List<FieldError> errors) {
        Field selector = request.at("spec.selector");
        Field label = selector.child("matchLabels").child(Keys.CLUSTER_NAME);
        if (label.isPresent()
                && !label.string().equals(request.at("spec.clusterName").string())) {
            errors.add(FieldError.invalid(
                    selector.path(),
                    selector.value(),
                    "cannot specify a cluster selector other than the one specified by ClusterName"));
        }
    }

    private static void clusterNames(Request request, List<FieldError> errors) {
        Field name = request.at("spec.clusterName");
        if (request.is(Layout.V1BETA2)
                && !name.string()
                        .equals(request.at("spec.template.spec.clusterName").string())) {
            errors.add(FieldError.invalid(
                    name.path(),
                    name.value(),
                    "spec.clusterName and spec.template.spec.clusterName must be set to the same value"));
        }
    }

    private static void rolloutBounds(Request request, List<FieldError> errors) {
        Field rollingUpdate = GroupField.STRATEGY.in(request.object()).child("rollingUpdate");
        List<Field> bounds = List.of(rollingUpdate.child("maxSurge"), rollingUpdate.child("maxUnavailable"));
        bounds.forEach(bound -> numberOrPercentage(bound, errors));
        if (request.is(Layout.V1BETA2) && bounds.stream().allMatch(bound -> bound.integerOr(1) == 0)) {
            errors.add(FieldError.invalid(rollingUpdate.path(), "0", "maxUnavailable and maxSurge cannot both be 0"));
        }
    }

    private static void remediationBounds(Request request, List<FieldError> errors) {
        numberOrPercentage(
                request.kind() == DEPLOYMENT
                        ? request.at("spec.strategy.remediation.maxInFlight", "spec.remediation.maxInFlight")
                        : request.at("spec.maxUnhealthy", "spec.remediation.triggerIf.unhealthyLessThanOrEqualTo"),
                errors);
    }

    private static void numberOrPercentage(Field bound, List<FieldError> errors) {
        if (bound.value() instanceof String text && !text.matches("[-+]?\\d+%")) {
            String why = text.endsWith("%")
                    ? "invalid value " + GoText.quote(text) + ": strconv.Atoi: parsing "
                            + GoText.quote(text.substring(0, text.length() - 1)) + ": invalid syntax"
                    : "invalid type: string is not a percentage";
            errors.add(FieldError.invalid(
                    bound.path(),
                    text,
                    "must be either an int or a percentage: invalid value for IntOrString: " + why));
        }
    }

    private static boolean belongsToMachinePool(Request request) {
        return request.at("metadata.labels").child("cluster.x-k8s.io/pool-name").isPresent()
                || request.at("metadata.ownerReferences").items().stream()
                        .anyMatch(owner -> owner.child("kind").string().equals("MachinePool"));
    }

    private static void bootstrap(Request request, List<FieldError> errors) {
        Field bootstrap = MachineField.SPEC.in(request.object()).child("bootstrap");
        if ((request.kind() == MACHINE ? !belongsToMachinePool(request) : request.is(Layout.V1BETA2))
                && !bootstrap.child("configRef").isPresent()
                && !bootstrap.child("dataSecretName").isPresent()) {
            FieldPath path = bootstrap.path();
            errors.add(FieldError.required(
                    request.is(Layout.V1BETA1) ? path.child("data") : path,
                    "expected either " + path + ".dataSecretName or " + path + ".configRef to be populated"));
        }
    }

    private static void startupTimeout(Request request, List<FieldError> errors) {
        Field field = HealthCheckField.STARTUP_TIMEOUT.in(request.object());
        Duration timeout = request.layout().timeout(field).orElse(Duration.ZERO);
        if (!timeout.isZero() && timeout.compareTo(SHORTEST_STARTUP) < 0) {
            errors.add(FieldError.invalid(field.path(), field.value(), "must be at least 30s"));
        }
    }
}
