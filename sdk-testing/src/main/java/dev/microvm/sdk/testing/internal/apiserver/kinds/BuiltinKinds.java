package dev.microvm.sdk.testing.internal.apiserver.kinds;

import static dev.microvm.sdk.testing.internal.apiserver.kinds.Kind.Trait.CREATE_ON_UPDATE;
import static dev.microvm.sdk.testing.internal.apiserver.kinds.Kind.Trait.GENERATION;
import static dev.microvm.sdk.testing.internal.apiserver.kinds.Kind.Trait.NAMESPACED;
import static dev.microvm.sdk.testing.internal.apiserver.kinds.Kind.Trait.RETURNS_DELETED;
import static dev.microvm.sdk.testing.internal.apiserver.kinds.Kind.Trait.REVIEW;
import static dev.microvm.sdk.testing.internal.apiserver.kinds.Kind.Trait.STATUS;
import static dev.microvm.sdk.testing.internal.apiserver.kinds.Kind.Trait.UNCONDITIONAL_UPDATE;

import dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinSchemas;
import dev.microvm.sdk.testing.internal.apiserver.models.Allocations;
import java.util.EnumSet;
import java.util.List;

/** The kinds that every server has. */
public final class BuiltinKinds {
    private static final String RBAC = "rbac.authorization.k8s.io/v1";
    private static final String ADMISSION = "admissionregistration.k8s.io/v1";
    private static final String AUTHORIZATION = "authorization.k8s.io/v1";
    private static final String NETWORKING = "networking.k8s.io/v1";

    public static final Kind NAMESPACE = new BuiltinKind(
                    "v1", "Namespace", BuiltinSchemas.NAMESPACE, STATUS, UNCONDITIONAL_UPDATE, RETURNS_DELETED)
            .alias(List.of("ns"))
            .selectable("status.phase")
            .notSelectable("metadata.namespace")
            .prepared(Namespaces::prepare)
            .printed(BuiltinColumns::namespace);

    public static final Kind CRD = new BuiltinKind(
                    "apiextensions.k8s.io/v1", "CustomResourceDefinition", CrdSchema.SCHEMA, STATUS, GENERATION)
            .alias(List.of("crd", "crds"), "api-extensions")
            .prepared(CrdSchema::prepare)
            .printed(BuiltinColumns::creationTime);

    public static final Kind EVENT = new BuiltinKind(
                    "v1", "Event", EventSchema.SCHEMA, NAMESPACED, UNCONDITIONAL_UPDATE, CREATE_ON_UPDATE)
            .alias(List.of("ev"))
            .selectable("involvedObject.kind", "involvedObject.namespace", "involvedObject.name", "involvedObject.uid")
            .selectable("involvedObject.apiVersion", "involvedObject.resourceVersion", "involvedObject.fieldPath")
            .selectable("reason", "reportingComponent", "type")
            .selectableAs("source", "source", "component")
            .printed(BuiltinColumns::event);

    public static final Kind POD = workload("v1", "Pod", RETURNS_DELETED)
            .alias(List.of("po"), "all")
            .selectable("spec.nodeName", "spec.serviceAccountName", "status.phase", "status.podIP")
            .prepared(Allocations::pod);
    public static final Kind SERVICE_ACCOUNT = new BuiltinKind(
                    "v1", "ServiceAccount", NAMESPACED, UNCONDITIONAL_UPDATE, RETURNS_DELETED)
            .alias(List.of("sa"));
    public static final Kind DISRUPTION_BUDGET =
            new BuiltinKind("policy/v1", "PodDisruptionBudget", NAMESPACED, STATUS, GENERATION).alias(List.of("pdb"));
    public static final Kind SIGNING_REQUEST = new BuiltinKind(
                    "certificates.k8s.io/v1", "CertificateSigningRequest", STATUS, UNCONDITIONAL_UPDATE)
            .alias(List.of("csr"))
            .selectable("spec.signerName");
    public static final Kind CLUSTER_ROLE_BINDING =
            new BuiltinKind(RBAC, "ClusterRoleBinding", UNCONDITIONAL_UPDATE, CREATE_ON_UPDATE);
    public static final Kind CLUSTER_ROLE =
            new BuiltinKind(RBAC, "ClusterRole", UNCONDITIONAL_UPDATE, CREATE_ON_UPDATE);
    public static final Kind ROLE_BINDING =
            new BuiltinKind(RBAC, "RoleBinding", NAMESPACED, UNCONDITIONAL_UPDATE, CREATE_ON_UPDATE);
    public static final Kind ROLE = new BuiltinKind(RBAC, "Role", NAMESPACED, UNCONDITIONAL_UPDATE, CREATE_ON_UPDATE);

    static final List<Kind> ALL = List.of(
            new BuiltinKind("v1", "ConfigMap", BuiltinSchemas.CONFIG_MAP, NAMESPACED, UNCONDITIONAL_UPDATE)
                    .alias(List.of("cm"))
                    .printed(BuiltinColumns::configMap),
            new BuiltinKind("v1", "Endpoints", NAMESPACED, UNCONDITIONAL_UPDATE, CREATE_ON_UPDATE).alias(List.of("ep")),
            EVENT,
            NAMESPACE,
            new BuiltinKind("v1", "Node", STATUS, UNCONDITIONAL_UPDATE)
                    .alias(List.of("no"))
                    .printed(BuiltinColumns::node),
            new BuiltinKind("v1", "PersistentVolumeClaim", NAMESPACED, STATUS, UNCONDITIONAL_UPDATE, RETURNS_DELETED)
                    .alias(List.of("pvc")),
            new BuiltinKind("v1", "PersistentVolume", STATUS, UNCONDITIONAL_UPDATE, RETURNS_DELETED)
                    .alias(List.of("pv")),
            POD,
            workload("v1", "ReplicationController").alias(List.of("rc"), "all").scaled(),
            new BuiltinKind("v1", "ResourceQuota", NAMESPACED, STATUS, UNCONDITIONAL_UPDATE, RETURNS_DELETED)
                    .alias(List.of("quota")),
            new BuiltinKind("v1", "Secret", BuiltinSchemas.SECRET, NAMESPACED, UNCONDITIONAL_UPDATE)
                    .selectable("type")
                    .printed(BuiltinColumns::secret),
            SERVICE_ACCOUNT,
            new BuiltinKind(
                            "v1",
                            "Service",
                            NAMESPACED,
                            STATUS,
                            UNCONDITIONAL_UPDATE,
                            CREATE_ON_UPDATE,
                            RETURNS_DELETED)
                    .alias(List.of("svc"), "all")
                    .prepared(Allocations::service),
            workload("apps/v1", "DaemonSet").alias(List.of("ds"), "all"),
            workload("apps/v1", "Deployment")
                    .alias(List.of("deploy"), "all")
                    .scaled()
                    .printed(BuiltinColumns::deployment),
            workload("apps/v1", "ReplicaSet").alias(List.of("rs"), "all").scaled(),
            workload("apps/v1", "StatefulSet").alias(List.of("sts"), "all").scaled(),
            new NewEventKind(EVENT),
            new BuiltinKind("authentication.k8s.io/v1", "SelfSubjectReview", REVIEW),
            new BuiltinKind("authentication.k8s.io/v1", "TokenReview", REVIEW),
            new BuiltinKind(AUTHORIZATION, "LocalSubjectAccessReview", REVIEW, NAMESPACED),
            new BuiltinKind(AUTHORIZATION, "SelfSubjectAccessReview", REVIEW),
            new BuiltinKind(AUTHORIZATION, "SelfSubjectRulesReview", REVIEW),
            new BuiltinKind(AUTHORIZATION, "SubjectAccessReview", REVIEW),
            new BuiltinKind("autoscaling/v2", "HorizontalPodAutoscaler", NAMESPACED, STATUS, UNCONDITIONAL_UPDATE)
                    .alias(List.of("hpa"), "all"),
            workload("batch/v1", "CronJob").alias(List.of("cj"), "all"),
            workload("batch/v1", "Job").alias(List.of(), "all").prepared(Allocations::job),
            SIGNING_REQUEST,
            new BuiltinKind(NETWORKING, "IngressClass", GENERATION),
            workload(NETWORKING, "Ingress").alias(List.of("ing")),
            new BuiltinKind(NETWORKING, "NetworkPolicy", NAMESPACED, GENERATION, UNCONDITIONAL_UPDATE)
                    .alias(List.of("netpol")),
            DISRUPTION_BUDGET,
            CLUSTER_ROLE_BINDING,
            CLUSTER_ROLE,
            ROLE_BINDING,
            ROLE,
            new BuiltinKind("storage.k8s.io/v1", "StorageClass", UNCONDITIONAL_UPDATE, RETURNS_DELETED)
                    .alias(List.of("sc")),
            new BuiltinKind(ADMISSION, "MutatingWebhookConfiguration", GENERATION).alias(List.of(), "api-extensions"),
            new BuiltinKind(ADMISSION, "ValidatingWebhookConfiguration", GENERATION).alias(List.of(), "api-extensions"),
            CRD,
            new BuiltinKind("scheduling.k8s.io/v1", "PriorityClass", GENERATION, UNCONDITIONAL_UPDATE)
                    .alias(List.of("pc")),
            new BuiltinKind("coordination.k8s.io/v1", "Lease", LeaseSchema.SCHEMA, NAMESPACED, CREATE_ON_UPDATE)
                    .printed(BuiltinColumns::lease),
            new BuiltinKind("discovery.k8s.io/v1", "EndpointSlice", NAMESPACED, GENERATION, UNCONDITIONAL_UPDATE));

    private BuiltinKinds() {}

    /** Makes a kind with the traits that most share. */
    private static BuiltinKind workload(String apiVersion, String kind, Kind.Trait... more) {
        EnumSet<Kind.Trait> traits = EnumSet.of(NAMESPACED, STATUS, GENERATION, UNCONDITIONAL_UPDATE);
        traits.addAll(List.of(more));
        return new BuiltinKind(apiVersion, kind, traits.toArray(new Kind.Trait[0]));
    }

    public static boolean exists(String apiVersion, String kind) {
        return ALL.stream()
                .map(Kind::names)
                .anyMatch(names ->
                        names.apiVersion().equals(apiVersion) && names.kind().equals(kind));
    }
}
