package dev.microvm.sdk.model.internal.clusterapi.view;

import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.ApiVersions;
import dev.microvm.sdk.model.internal.kubernetes.meta.GoDurations;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Where each version of Cluster API keeps the fields of a spec that moved or changed shape. */
public enum Layout {
    V1BETA1,
    V1BETA2;

    /** Returns the layout of an object's apiVersion, if it is one of Cluster API's. */
    public static Optional<Layout> of(Tree object) {
        String apiVersion = object.string("apiVersion");
        return Arrays.stream(values())
                .filter(layout ->
                        apiVersion.endsWith("cluster.x-k8s.io/" + layout.name().toLowerCase(Locale.ROOT)))
                .findFirst();
    }

    public static Layout of(ClusterApiVersion version) {
        return version.equals(ClusterApiVersion.V1BETA1) ? V1BETA1 : V1BETA2;
    }

    /**
     * Chooses the version to speak to a server: the newer, if all three of its groups have it or there is no other.
     *
     * @param versions gives the versions that the server has of a group
     */
    public static Optional<Layout> served(Function<String, List<String>> versions) {
        List<String> core = versions.apply(Kind.CLUSTER.group());
        String newer = V1BETA2.version().value();
        boolean hasOlder = core.contains(V1BETA1.version().value());
        if (core.contains(newer)
                && (!hasOlder
                        || Stream.of(Kind.CONTROL_PLANE, Kind.CONFIG_TEMPLATE)
                                .allMatch(kind -> versions.apply(kind.group()).contains(newer)))) {
            return Optional.of(V1BETA2);
        }
        return hasOlder ? Optional.of(V1BETA1) : Optional.empty();
    }

    public ClusterApiVersion version() {
        return this == V1BETA1 ? ClusterApiVersion.V1BETA1 : ClusterApiVersion.V1BETA2;
    }

    /** Returns the reference from a control plane, a deployment, a set or a Machine to the provider's object. */
    public Field infrastructureRef(Field owner) {
        if (!owner.child("kind").string().equals("KubeadmControlPlane")) {
            return machineSpec(owner).child("infrastructureRef");
        }
        return owner.at(pick("spec.machineTemplate.infrastructureRef", "spec.machineTemplate.spec.infrastructureRef"));
    }

    /** Returns the references to other objects that an object's spec holds. */
    public List<Field> references(Field object) {
        Stream<Field> candidates = switch (object.child("kind").string()) {
            case "Cluster" -> Stream.of(object.at("spec.infrastructureRef"), object.at("spec.controlPlaneRef"));
            case "KubeadmControlPlane", "MachineDeployment", "MachineSet", "Machine" ->
                Stream.of(machineSpec(object).at("bootstrap.configRef"), infrastructureRef(object));
            default -> Stream.empty();
        };
        return candidates.filter(Field::isPresent).toList();
    }

    /** Returns the object that holds a control plane's {@code type} and {@code rollingUpdate}. */
    public Field controlPlaneStrategy(Field controlPlane) {
        return controlPlane.at(pick("spec.rolloutStrategy", "spec.rollout.strategy"));
    }

    /** Returns how many machines a control plane may have beyond its size while it replaces them. */
    public long controlPlaneSurge(Field controlPlane) {
        return controlPlaneStrategy(controlPlane).at("rollingUpdate.maxSurge").integerOr(1);
    }

    /** Returns the object that holds a MachineDeployment's {@code type} and {@code rollingUpdate}. */
    public Field deploymentStrategy(Field deployment) {
        return deployment.at(pick("spec.strategy", "spec.rollout.strategy"));
    }

    /** Returns the time before which a control plane's or a MachineDeployment's machines count as outdated. */
    public Field rolloutAfter(Field owner) {
        return owner.at(pick("spec.rolloutAfter", "spec.rollout.after"));
    }

    /** Returns the order in which a MachineDeployment or a MachineSet removes machines. */
    public Field deletionOrder(Field pool) {
        boolean isSet = pool.child("kind").string().equals("MachineSet");
        return pool.at(
                pick(isSet ? "spec.deletePolicy" : "spec.strategy.rollingUpdate.deletePolicy", "spec.deletion.order"));
    }

    /** Returns the value of a Cluster's {@code status.failureDomains}, given its domains by name. */
    public Object failureDomains(Tree byName) {
        return this == V1BETA1
                ? byName
                : byName.keySet().stream()
                        .sorted()
                        .map(name -> byName.tree(name).with("name", name))
                        .toList();
    }

    /** Returns the value of a Machine's {@code status.nodeRef}. */
    public Tree nodeReference(String name) {
        return this == V1BETA1 ? Tree.of("apiVersion", "v1", "kind", "Node", "name", name) : Tree.of("name", name);
    }

    /** Returns a value for {@code extraArgs} or {@code kubeletExtraArgs} that holds one argument. */
    public Object arguments(String name, String value) {
        return this == V1BETA1 ? Tree.of(name, value) : List.of(Tree.of("name", name, "value", value));
    }

    public Field nodeDeletionTimeout(Field machine) {
        return machine.at(pick("spec.nodeDeletionTimeout", "spec.deletion.nodeDeletionTimeoutSeconds"));
    }

    public Field nodeStartupTimeout(Field healthCheck) {
        return healthCheck.at(pick("spec.nodeStartupTimeout", "spec.checks.nodeStartupTimeoutSeconds"));
    }

    /** Returns the value of a timeout field. */
    public Object timeout(long seconds) {
        String text = seconds < 60 ? seconds + "s" : seconds / 60 + "m" + seconds % 60 + "s";
        return this == V1BETA1 ? text : seconds;
    }

    public Optional<Duration> timeout(Field field) {
        return field.value() instanceof Long seconds
                ? Optional.of(Duration.ofSeconds(seconds))
                : GoDurations.parse(field.string());
    }

    /** Returns the key of a reference that holds its group. */
    public String groupKey() {
        return pick("apiVersion", "apiGroup");
    }

    /** Returns the API group that a reference names. */
    public String groupOf(Field reference) {
        String text = reference.child(groupKey()).string();
        return this == V1BETA1 ? ApiVersions.group(text) : text;
    }

    /** Returns the value of one of {@code extraArgs} or {@code kubeletExtraArgs}; if it is absent, their own path. */
    public Field argument(Field arguments, String name) {
        Stream<Field> values = this == V1BETA1
                ? Stream.of(arguments.child(name))
                : arguments.items().stream()
                        .filter(item -> item.child("name").string().equals(name))
                        .map(item -> item.child("value"));
        return values.filter(Field::isPresent).findFirst().orElse(new Field(null, arguments.path()));
    }

    /** Returns the kubeadm spec of any of the three kinds that have one. */
    public static Field kubeadmSpec(Field object) {
        return object.at(
                switch (object.child("kind").string()) {
                    case "KubeadmControlPlane" -> "spec.kubeadmConfigSpec";
                    case "KubeadmConfigTemplate" -> "spec.template.spec";
                    default -> "spec";
                });
    }

    /** Returns the machine spec of a Machine, or the one in the template of a set or a deployment. */
    public static Field machineSpec(Field object) {
        return object.at(object.child("kind").string().endsWith("Machine") ? "spec" : "spec.template.spec");
    }

    private String pick(String v1beta1, String v1beta2) {
        return this == V1BETA1 ? v1beta1 : v1beta2;
    }
}
