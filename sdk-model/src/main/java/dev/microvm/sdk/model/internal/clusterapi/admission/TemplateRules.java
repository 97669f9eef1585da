package dev.microvm.sdk.model.internal.clusterapi.admission;

import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.CONFIG_TEMPLATE;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.CONTROL_PLANE;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.DEPLOYMENT;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.MACHINE;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.MACHINE_SET;

import dev.microvm.sdk.model.internal.clusterapi.view.MachineField;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import dev.microvm.sdk.model.internal.kubernetes.meta.GoText;
import dev.microvm.sdk.model.internal.kubernetes.meta.Names;
import dev.microvm.sdk.model.internal.kubernetes.meta.ObjectMetaRules;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The rules for what an object passes on to the machines that are made from it. */
final class TemplateRules {
    private static final String SKIPPED_CHECKS = "machineset.cluster.x-k8s.io/skip-preflight-checks";
    private static final List<String> PREFLIGHT_CHECKS = List.of(
            "All", "ControlPlaneIsStable", "ControlPlaneVersionSkew", "KubeadmVersionSkew", "KubernetesVersionSkew");

    static final List<AdmissionRule> RULES = List.of(
            new AdmissionRule(
                    "template-metadata",
                    "The labels and annotations of a template are well formed.",
                    "write it as an object's own metadata must be written",
                    Set.of(CONTROL_PLANE, DEPLOYMENT, MACHINE_SET, CONFIG_TEMPLATE),
                    TemplateRules::metadata),
            new AdmissionRule(
                    "naming-template",
                    "A template for machines' names has `{{ .random }}` and gives a valid name.",
                    "write it as in {{ .cluster.name }}-{{ .random }}",
                    Set.of(CONTROL_PLANE, DEPLOYMENT, MACHINE_SET),
                    TemplateRules::naming),
            new AdmissionRule(
                    "taint-key",
                    "The key of a Machine's taint is well formed and not reserved.",
                    "use a key under a domain of your own",
                    Set.of(CONTROL_PLANE, DEPLOYMENT, MACHINE_SET, MACHINE),
                    TemplateRules::taintKeys),
            new AdmissionRule(
                    "preflight-checks",
                    "The preflight checks that a pool skips exist.",
                    "list their names with commas between them",
                    Set.of(DEPLOYMENT, MACHINE_SET),
                    TemplateRules::skippedChecks));

    private TemplateRules() {}

    static Field taints(Request request) {
        return request.kind() == CONTROL_PLANE
                ? request.at("spec.machineTemplate.spec.taints")
                : MachineField.SPEC.in(request.object()).child("taints");
    }

    private static void metadata(Request request, List<FieldError> errors) {
        Field metadata = request.at(
                request.kind() == CONTROL_PLANE ? "spec.machineTemplate.metadata" : "spec.template.metadata");
        Field labels = metadata.child("labels");
        Field annotations = metadata.child("annotations");
        errors.addAll(ObjectMetaRules.labels(labels.tree(), labels.path()));
        errors.addAll(ObjectMetaRules.annotations(annotations.tree(), annotations.path()));
    }

    private static void naming(Request request, List<FieldError> errors) {
        Field template = request.at("spec.machineNamingStrategy.template", "spec.machineNaming.template");
        // The schema rejects a longer template, which could also be slow to parse.
        if (!template.string().isEmpty() && template.string().length() <= 256) {
            String owner = request.kind() == CONTROL_PLANE ? "kubeadmControlPlane" : "machineSet";
            errors.addAll(FieldError.invalid(
                    template.path(), template.value(), NamingTemplates.problems(template.string(), owner)));
        }
    }

    private static void taintKeys(Request request, List<FieldError> errors) {
        for (Field taint : taints(request).items()) {
            Field key = taint.child("key");
            whyReserved(key.string()).ifPresent(why -> errors.add(FieldError.invalid(key.path(), key.value(), why)));
            errors.addAll(FieldError.invalid(key.path(), key.value(), Names.qualifiedName(key.string())));
        }
    }

    private static Optional<String> whyReserved(String key) {
        String prefix = key.substring(0, key.indexOf('/') + 1);
        String wrongPrefix = "taint key must not have the prefix " + prefix;
        return switch (key) {
            case "node.kubernetes.io/out-of-service" -> Optional.empty();
            case "node.cluster.x-k8s.io/uninitialized", "node.cluster.x-k8s.io/outdated-revision" ->
                Optional.of("taint key is not allowed");
            case "node-role.kubernetes.io/master" ->
                Optional.of("taint is deprecated since 1.24 and should not be used anymore");
            default ->
                prefix.equals("node.kubernetes.io/")
                        ? Optional.of(wrongPrefix + ", except for node.kubernetes.io/out-of-service")
                        : Optional.of(wrongPrefix).filter(why -> prefix.equals("node.cloudprovider.kubernetes.io/"));
        };
    }

    private static void skippedChecks(Request request, List<FieldError> errors) {
        Field skipped = request.annotation(SKIPPED_CHECKS);
        List<String> unknown = Arrays.stream(skipped.string().split(",", -1))
                .map(String::strip)
                .filter(name -> !PREFLIGHT_CHECKS.contains(name))
                .toList();
        if (!skipped.string().isEmpty() && !unknown.isEmpty()) {
            errors.add(FieldError.invalid(
                    skipped.path(),
                    unknown,
                    "skipped preflight check(s) must be among: " + GoText.plain(PREFLIGHT_CHECKS)));
        }
    }
}
