package dev.microvm.sdk.model.internal.clusterapi.view;

import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.LabelSelector;
import dev.microvm.sdk.model.internal.kubernetes.meta.Timestamps;
import dev.microvm.sdk.model.internal.support.net.Endpoint;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads any object of a cluster, in either version of Cluster API. The provider's kinds are laid out as v1beta1's are.
 * A missing value reads as empty, zero or false.
 */
public record CapiObject(Tree tree) {
    public static CapiObject of(Resource resource) {
        return new CapiObject(Tree.from(resource.toTree()));
    }

    public Layout layout() {
        return Layout.ofObject(tree);
    }

    public String apiVersion() {
        return tree.string("apiVersion");
    }

    public String kind() {
        return tree.string("kind");
    }

    public boolean is(Kind kind) {
        return kind.kind().equals(kind());
    }

    /** Returns a view for a control plane of a kind that the SDK does not know, or empty for a known kind. */
    public Optional<ContractView> contract() {
        return Kind.named(kind()).isPresent() ? Optional.empty() : Optional.of(new ContractView(this));
    }

    public String name() {
        return tree.string("metadata", "name");
    }

    public String namespace() {
        return tree.string("metadata", "namespace");
    }

    public String uid() {
        return tree.string("metadata", "uid");
    }

    public String resourceVersion() {
        return tree.string("metadata", "resourceVersion");
    }

    public List<Tree> ownerReferences() {
        return tree.trees("metadata", "ownerReferences");
    }

    public List<String> fieldManagers() {
        return tree.trees("metadata", "managedFields").stream()
                .map(entry -> entry.string("manager"))
                .toList();
    }

    /** Returns the fields of a manager's last server-side apply, as {@code managedFields} has them. */
    public Tree fieldsAppliedBy(String manager) {
        return tree.trees("metadata", "managedFields").stream()
                .filter(entry -> entry.string("manager").equals(manager)
                        && entry.string("operation").equals("Apply"))
                .map(entry -> entry.tree("fieldsV1"))
                .findFirst()
                .orElse(Tree.EMPTY);
    }

    public long generation() {
        return tree.integer("metadata", "generation").orElse(0);
    }

    public long observedGeneration() {
        return field(StatusField.OBSERVED_GENERATION).integerOr(0);
    }

    public Instant created() {
        return Timestamps.parse(tree.string("metadata", "creationTimestamp")).orElse(Instant.EPOCH);
    }

    public boolean isDeleting() {
        return tree.at("metadata", "deletionTimestamp") != null;
    }

    /** Returns when the deletion was asked for, or else when the object was created. */
    public Instant deletingSince() {
        return Timestamps.parse(tree.string("metadata", "deletionTimestamp")).orElseGet(this::created);
    }

    public List<String> finalizers() {
        return tree.strings("metadata", "finalizers");
    }

    public Tree labels() {
        return tree.tree("metadata", "labels");
    }

    public String label(String key) {
        return tree.string("metadata", "labels", key);
    }

    public String annotation(String key) {
        return tree.string("metadata", "annotations", key);
    }

    public boolean hasAnnotation(String key) {
        return tree.tree("metadata", "annotations").containsKey(key);
    }

    /** Tells whether this one object is paused. A paused Cluster also pauses all of the objects that belong to it. */
    public boolean isPaused() {
        return hasAnnotation(Keys.PAUSED) || (is(Kind.CLUSTER) && isTrue(ClusterField.PAUSED));
    }

    /** Returns the name of this object's owner of the given kind. */
    public Optional<String> owner(Kind kind) {
        for (Tree owner : ownerReferences()) {
            if (owner.string("kind").equals(kind.kind())) {
                return Optional.of(owner.string("name"));
            }
        }
        return Optional.empty();
    }

    /** Returns the Cluster that this belongs to, by its spec, its label or its owner. */
    public String clusterName() {
        if (is(Kind.CLUSTER)) {
            return name();
        }
        String named = string(ClusterField.NAME_IN_MEMBER);
        if (named.isEmpty()) {
            named = label(Keys.CLUSTER_NAME);
        }
        return named.isEmpty() ? owner(Kind.CLUSTER).orElse("") : named;
    }

    /** Tells whether this Machine, or an object that has its labels, belongs to the control plane. */
    public boolean isControlPlaneMachine() {
        return labels().containsKey(Keys.CONTROL_PLANE);
    }

    /**
     * Tells whether this ClusterResourceSet selects a Cluster of its namespace, or this MachineHealthCheck a Machine of
     * its cluster. A malformed selector selects none.
     */
    public boolean selects(CapiObject object) {
        try {
            return is(Kind.HEALTH_CHECK)
                    ? LabelSelector.fromTree(tree(HealthCheckField.SELECTOR)).matches(object.labels())
                    : LabelSelector.fromTree(tree(ResourceSetField.CLUSTER_SELECTOR))
                            .selects(object.labels());
        } catch (IllegalArgumentException malformed) {
            return false;
        }
    }

    /** Returns the wanted number of machines, which is 1 where no webhook has filled it in. */
    public int desiredReplicas() {
        return (int) tree.integer(path(GroupField.REPLICAS)).orElse(1);
    }

    /** Returns the number of machines in the status of a control plane or a pool. */
    public int reportedReplicas() {
        return count(StatusField.REPLICAS);
    }

    /** Returns the time at which a control plane or a pool replaces the machines that are older than it. */
    public Optional<Instant> rolloutAfter() {
        String time = string(GroupField.ROLLOUT_AFTER);
        return time.isEmpty() ? Optional.empty() : Timestamps.parse(time);
    }

    /** Returns how many machines a control plane or a pool may have beyond its size while it replaces them. */
    public int surge() {
        return replacesOnlyOnDelete() ? 0 : (int) Math.ceil(amount(field(GroupField.MAX_SURGE), desiredReplicas(), 1));
    }

    /** Reads a number of machines, or a percentage of {@code total}. */
    public static double amount(Field field, int total, int otherwise) {
        String text = field.string();
        return text.matches("[0-9]{1,6}%")
                ? total * (double) Integer.parseInt(text.substring(0, text.length() - 1)) / 100
                : (double) field.integerOr(otherwise);
    }

    /** Returns the time of the last restart through the SDK, unless someone has set another {@code rolloutAfter}. */
    public Optional<Instant> restartedAt() {
        return rolloutAfter().filter(after -> annotation(Keys.RESTARTED_AT).equals(string(GroupField.ROLLOUT_AFTER)));
    }

    public boolean replacesOnlyOnDelete() {
        return string(GroupField.STRATEGY_TYPE).equals("OnDelete");
    }

    /** Returns the wanted Kubernetes version of a control plane, a pool or a Machine, with its {@code v}. */
    public String version() {
        return KubernetesVersion.withPrefix(string(MachineField.VERSION));
    }

    public CapiObject withVersion(String version) {
        return with(MachineField.VERSION, version);
    }

    /** Returns a control plane or a pool that makes its machines from another MicrovmMachineTemplate. */
    public CapiObject withInfrastructureName(String name) {
        return new CapiObject(infrastructureRef().child("name").setIn(tree, name));
    }

    private Field infrastructureRef() {
        return contract().map(ContractView::infrastructureRef).orElseGet(() -> field(MachineField.INFRASTRUCTURE_REF));
    }

    /** Returns a pool that makes its machines from another KubeadmConfigTemplate. */
    public CapiObject withBootstrapName(String name) {
        return with(MachineField.BOOTSTRAP_NAME, name);
    }

    /** Returns the host that a pool or a Machine is pinned to. */
    public String failureDomain() {
        return string(MachineField.FAILURE_DOMAIN);
    }

    /** Returns the kind of a Cluster's infrastructure, which identifies its provider. */
    public String infrastructureKind() {
        return string(MachineField.INFRASTRUCTURE_KIND);
    }

    /** Returns the name of the MicrovmCluster, MicrovmMachineTemplate or MicrovmMachine that this refers to. */
    public String infrastructureName() {
        return contract().isPresent()
                ? infrastructureRef().child("name").string()
                : tree(MachineField.INFRASTRUCTURE_REF).string("name");
    }

    /** Tells whether a control plane, a pool or a Machine uses a bootstrap provider other than kubeadm. */
    public boolean hasOtherBootstrap() {
        String config = string(MachineField.BOOTSTRAP_KIND);
        return contract().isPresent() || !(config.isEmpty() || config.startsWith(Kind.CONFIG.kind()));
    }

    /** Returns the name of the KubeadmConfigTemplate or KubeadmConfig that this refers to. */
    public String kubeadmConfigName() {
        return hasOtherBootstrap() ? "" : bootstrapName();
    }

    /** Returns the name of the bootstrap config, or of its template, for any bootstrap provider. */
    public String bootstrapName() {
        return string(MachineField.BOOTSTRAP_NAME);
    }

    /** Returns the {@code name} and {@code key} of each Secret that the kubeadm spec takes a file or a password from. */
    public List<Tree> kubeadmSecrets() {

        return Stream.concat(
                        trees(KubeadmField.FILES).stream()
                                .map(file -> file.tree(KubeadmField.FILE_SECRET.path(layout()))),
                        trees(KubeadmField.USERS).stream()
                                .map(user -> user.tree(KubeadmField.USER_SECRET.path(layout()))))
                .filter(source -> !source.isEmpty())
                .toList();
    }

    public String phase() {
        return string(StatusField.PHASE);
    }

    public String providerId() {
        return string(MachineField.PROVIDER_ID);
    }

    /** Returns the name of a Machine's Node. */
    public String nodeName() {
        return string(StatusField.NODE_NAME);
    }

    /** Returns the state that the provider last saw of a MicrovmMachine's microVM, such as {@code pending}. */
    public String vmState() {
        return string(ProviderField.VM_STATE);
    }

    /** Returns a field with its path. */
    public Field field(ApiField field) {
        return new Field(tree.at(path(field)), FieldPath.of(path(field)));
    }

    public CapiObject with(ApiField field, @Nullable Object value) {
        return new CapiObject(tree.withAt(value, path(field)));
    }

    /** Sets a field unless the value is an empty string, map or list. */
    public CapiObject withUnlessEmpty(ApiField field, Object value) {
        return Tree.builder().putUnlessEmpty("", value).build().isEmpty() ? this : with(field, value);
    }

    /** Adds items to the end of a list. */
    public CapiObject withAppended(ApiField field, List<?> items) {
        return withUnlessEmpty(
                field,
                Stream.concat(tree.list(path(field)).stream(), items.stream()).toList());
    }

    /** Sets an annotation, or removes it if the value is empty. */
    public CapiObject withAnnotation(String key, String value) {
        return new CapiObject(
                value.isEmpty()
                        ? tree.without("metadata", "annotations", key)
                        : tree.withAt(value, "metadata", "annotations", key));
    }

    public CapiObject without(ApiField field) {
        return new CapiObject(tree.without(path(field)));
    }

    public Tree tree(ApiField field) {
        return tree.tree(path(field));
    }

    public List<Tree> trees(ApiField field) {
        return tree.trees(path(field));
    }

    public List<String> strings(ApiField field) {
        return tree.strings(path(field));
    }

    public boolean has(ApiField field) {
        return tree.at(path(field)) != null;
    }

    public boolean isTrue(ApiField field) {
        return tree.isTrue(path(field));
    }

    public int count(ApiField field) {
        return (int) tree.integer(path(field)).orElse(0);
    }

    public String string(ApiField field) {
        return tree.string(path(field));
    }

    /** Returns a condition in the newer form, which the provider's kinds lack. */
    public Tree condition(String type) {
        return find(StatusField.CONDITIONS, type);
    }

    public Tree legacyCondition(String type) {
        return find(StatusField.LEGACY_CONDITIONS, type);
    }

    /** Returns the conditions of both forms. */
    public List<Tree> conditions() {
        return Stream.of(StatusField.CONDITIONS, StatusField.LEGACY_CONDITIONS)
                .flatMap(field -> tree.trees(path(field)).stream())
                .toList();
    }

    /** Returns the condition for Cluster API's connection to this Cluster's API server. It exists from 1.9 on. */
    public Condition connectionProbe() {
        return Condition.of(this, "RemoteConnectionProbe");
    }

    /** Returns the condition that says whether this Cluster's API server has ever answered. */
    public Condition controlPlaneInitialized() {
        return Condition.of(this, "ControlPlaneInitialized");
    }

    /** Returns the control-plane Nodes that this KubeadmControlPlane has found to have no Machine. */
    public List<String> nodesWithoutMachine() {
        return Stream.of("ControlPlaneComponentsHealthy", "EtcdClusterHealthy")
                .flatMap(type -> Condition.of(this, type).namesWithoutMachine("Control plane Node").stream())
                .distinct()
                .toList();
    }

    /** Returns where a Cluster or a MicrovmCluster says that the cluster's API is. */
    public Endpoint endpoint() {
        return new Endpoint(string(ClusterField.ENDPOINT_HOST), count(ClusterField.ENDPOINT_PORT));
    }

    /** Tells whether a Cluster or a MicrovmCluster has both the host and the port of the cluster's API. */
    public boolean hasEndpoint() {
        return !endpoint().host().isEmpty() && endpoint().port() != 0;
    }

    /** Tells whether a condition in the newer form is True. */
    public boolean holds(String type) {
        return condition(type).string("status").equals("True");
    }

    /** Returns a Cluster's failure domains, each with whether it takes control-plane machines. */
    public SortedMap<String, Boolean> failureDomains() {
        SortedMap<String, Boolean> domains = new TreeMap<>();
        Tree byName = tree(StatusField.FAILURE_DOMAINS);
        byName.keySet().forEach(name -> domains.put(name, byName.isTrue(name, "controlPlane")));
        for (Tree domain : trees(StatusField.FAILURE_DOMAINS)) {
            domains.put(domain.string("name"), domain.isTrue("controlPlane"));
        }
        return domains;
    }

    private String[] path(ApiField field) {
        return contract().isPresent() ? new ContractView(this).path(field) : field.path(tree);
    }

    private Tree find(ApiField conditions, String type) {
        for (Object condition : tree.list(path(conditions))) {
            if (condition instanceof Tree found && found.string("type").equals(type)) {
                return found;
            }
        }
        return Tree.EMPTY;
    }

    @Override
    public String toString() {
        return kind() + " " + namespace() + "/" + name();
    }
}
