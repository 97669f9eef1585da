package dev.microvm.sdk.testing.internal.apiserver.kinds;

import static dev.microvm.sdk.testing.internal.apiserver.kinds.Kind.Trait.CREATE_ON_UPDATE;
import static dev.microvm.sdk.testing.internal.apiserver.kinds.Kind.Trait.GENERATION;
import static dev.microvm.sdk.testing.internal.apiserver.kinds.Kind.Trait.NAMESPACED;
import static dev.microvm.sdk.testing.internal.apiserver.kinds.Kind.Trait.RETURNS_DELETED;
import static dev.microvm.sdk.testing.internal.apiserver.kinds.Kind.Trait.STATUS;
import static dev.microvm.sdk.testing.internal.apiserver.kinds.Kind.Trait.UNCONDITIONAL_UPDATE;

import dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinSchemas;
import java.util.List;

/** The kinds that every server has. */
public final class BuiltinKinds {
    private static final String RBAC = "rbac.authorization.k8s.io";
    private static final String ADMISSION = "admissionregistration.k8s.io";

    public static final Kind NAMESPACE = new BuiltinKind(
                    "", "Namespace", BuiltinSchemas.NAMESPACE, STATUS, UNCONDITIONAL_UPDATE, RETURNS_DELETED)
            .alias(List.of("ns"))
            .selectable("status.phase")
            .notSelectable("metadata.namespace")
            .prepared(Namespaces::prepare)
            .printed(BuiltinColumns::namespace);

    public static final Kind CRD = new BuiltinKind(
                    "apiextensions.k8s.io", "CustomResourceDefinition", CrdSchema.SCHEMA, STATUS, GENERATION)
            .alias(List.of("crd", "crds"), "api-extensions")
            .prepared(CrdSchema::prepare)
            .printed(BuiltinColumns::creationTime);

    public static final Kind EVENT = new BuiltinKind(
                    "", "Event", EventSchema.SCHEMA, NAMESPACED, UNCONDITIONAL_UPDATE, CREATE_ON_UPDATE)
            .alias(List.of("ev"))
            .selectable("involvedObject.kind", "involvedObject.namespace", "involvedObject.name", "involvedObject.uid")
            .selectable("involvedObject.apiVersion", "involvedObject.resourceVersion", "involvedObject.fieldPath")
            .selectable("reason", "reportingComponent", "type")
            .selectableAs("source", "source", "component")
            .printed(BuiltinColumns::event);

    static final List<Kind> ALL = List.of(
            new BuiltinKind("", "ConfigMap", BuiltinSchemas.CONFIG_MAP, NAMESPACED, UNCONDITIONAL_UPDATE)
                    .alias(List.of("cm"))
                    .printed(BuiltinColumns::configMap),
            EVENT,
            NAMESPACE,
            new BuiltinKind("", "Node", StoredSchemas.NODE, STATUS, UNCONDITIONAL_UPDATE).alias(List.of("no")),
            new BuiltinKind(
                            "",
                            "Pod",
                            StoredSchemas.POD,
                            NAMESPACED,
                            STATUS,
                            GENERATION,
                            UNCONDITIONAL_UPDATE,
                            RETURNS_DELETED)
                    .alias(List.of("po"), "all")
                    .selectable("spec.nodeName", "spec.serviceAccountName", "status.phase", "status.podIP"),
            new BuiltinKind("", "Secret", BuiltinSchemas.SECRET, NAMESPACED, UNCONDITIONAL_UPDATE)
                    .selectable("type")
                    .printed(BuiltinColumns::secret),
            new BuiltinKind(
                            "",
                            "ServiceAccount",
                            StoredSchemas.SERVICE_ACCOUNT,
                            NAMESPACED,
                            UNCONDITIONAL_UPDATE,
                            RETURNS_DELETED)
                    .alias(List.of("sa")),
            new BuiltinKind(
                            "",
                            "Service",
                            StoredSchemas.SERVICE,
                            NAMESPACED,
                            STATUS,
                            UNCONDITIONAL_UPDATE,
                            CREATE_ON_UPDATE,
                            RETURNS_DELETED)
                    .alias(List.of("svc"), "all"),
            new BuiltinKind(
                            "apps",
                            "DaemonSet",
                            StoredSchemas.WORKLOAD,
                            NAMESPACED,
                            STATUS,
                            GENERATION,
                            UNCONDITIONAL_UPDATE)
                    .alias(List.of("ds"), "all"),
            new BuiltinKind(
                            "apps",
                            "Deployment",
                            StoredSchemas.WORKLOAD,
                            NAMESPACED,
                            STATUS,
                            GENERATION,
                            UNCONDITIONAL_UPDATE)
                    .alias(List.of("deploy"), "all")
                    .scaled(),
            new BuiltinKind(RBAC, "ClusterRoleBinding", StoredSchemas.RBAC, UNCONDITIONAL_UPDATE, CREATE_ON_UPDATE),
            new BuiltinKind(RBAC, "ClusterRole", StoredSchemas.RBAC, UNCONDITIONAL_UPDATE, CREATE_ON_UPDATE),
            new BuiltinKind(
                    RBAC, "RoleBinding", StoredSchemas.RBAC, NAMESPACED, UNCONDITIONAL_UPDATE, CREATE_ON_UPDATE),
            new BuiltinKind(RBAC, "Role", StoredSchemas.RBAC, NAMESPACED, UNCONDITIONAL_UPDATE, CREATE_ON_UPDATE),
            new BuiltinKind(ADMISSION, "MutatingWebhookConfiguration", StoredSchemas.WEBHOOKS, GENERATION)
                    .alias(List.of(), "api-extensions"),
            new BuiltinKind(ADMISSION, "ValidatingWebhookConfiguration", StoredSchemas.WEBHOOKS, GENERATION)
                    .alias(List.of(), "api-extensions"),
            CRD,
            new BuiltinKind("coordination.k8s.io", "Lease", LeaseSchema.SCHEMA, NAMESPACED, CREATE_ON_UPDATE)
                    .printed(BuiltinColumns::lease));

    private BuiltinKinds() {}

    public static boolean exists(String apiVersion, String kind) {
        return ALL.stream()
                .map(Kind::names)
                .anyMatch(names ->
                        names.apiVersion().equals(apiVersion) && names.kind().equals(kind));
    }
}
