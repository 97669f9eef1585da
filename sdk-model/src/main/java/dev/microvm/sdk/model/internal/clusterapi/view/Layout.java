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
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** The value formats that differ between versions of Cluster API. {@link ApiField} has the paths that differ. */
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

    /** Returns the layout in which to read any object. The provider's kinds are laid out as v1beta1's are. */
    public static Layout ofObject(Tree object) {
        return object.string("apiVersion").endsWith("/v1beta2") ? V1BETA2 : V1BETA1;
    }

    public static Layout of(ClusterApiVersion version) {
        return version.equals(ClusterApiVersion.V1BETA1) ? V1BETA1 : V1BETA2;
    }

    /**
     * Chooses the API version to use with a server: v1beta2 if all three Cluster API groups serve it, or if the core
     * group serves it and not v1beta1.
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

    /** Returns the references to other objects that an object's spec holds. */
    public static List<Field> references(Field object) {
        Stream<Field> candidates = switch (object.child("kind").string()) {
            case "Cluster" ->
                Stream.of(ClusterField.INFRASTRUCTURE_REF.in(object), ClusterField.CONTROL_PLANE_REF.in(object));
            case "KubeadmControlPlane", "MachineDeployment", "MachineSet", "Machine" ->
                Stream.of(MachineField.BOOTSTRAP_REF.in(object), MachineField.INFRASTRUCTURE_REF.in(object));
            default -> Stream.empty();
        };
        return candidates.filter(Field::isPresent).toList();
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

    /** Returns a value for {@code extraArgs} or {@code kubeletExtraArgs}, in the order that converting a map gives. */
    public Object arguments(Map<String, String> byName) {
        Map<String, String> sorted = new TreeMap<>(byName);
        return this == V1BETA1
                ? Tree.from(sorted)
                : sorted.entrySet().stream()
                        .map(entry -> Tree.of("name", entry.getKey(), "value", entry.getValue()))
                        .toList();
    }

    /** Reads what {@link #arguments} returns. */
    public Map<String, String> argumentsIn(Field arguments) {
        Map<String, String> byName = new TreeMap<>(arguments.tree().stringMap());
        arguments
                .items()
                .forEach(item -> byName.put(
                        item.child("name").string(), item.child("value").string()));
        return byName;
    }

    /** One of {@code extraArgs} or {@code kubeletExtraArgs}. */
    public record Argument(String name, Field value) {}

    /** Returns each argument with the path of its value. In v1beta2 a name may come more than once. */
    public List<Argument> argumentFields(Field arguments) {
        return this == V1BETA1
                ? arguments.tree().keySet().stream()
                        .map(name -> new Argument(name, arguments.child(name)))
                        .toList()
                : arguments.items().stream()
                        .map(item -> new Argument(item.child("name").string(), item.child("value")))
                        .toList();
    }

    /** Returns the value of a timeout field. */
    public Object timeout(long seconds) {
        return this == V1BETA1 ? GoDurations.format(Duration.ofSeconds(seconds)) : seconds;
    }

    public Optional<Duration> timeout(Field field) {
        return field.value() instanceof Long seconds
                ? Optional.of(Duration.ofSeconds(seconds))
                : GoDurations.parse(field.string());
    }

    /** Tells whether a reference has a namespace, which a webhook adds if it is left out. */
    public boolean referencesHaveNamespace() {
        return this == V1BETA1;
    }

    /** Returns the key of a reference that holds its group. */
    public String groupKey() {
        return this == V1BETA1 ? "apiVersion" : "apiGroup";
    }

    /** Returns the API group that a reference names. */
    public String groupOf(Field reference) {
        String text = reference.child(groupKey()).string();
        return this == V1BETA1 ? ApiVersions.group(text) : text;
    }

    /**
     * Returns the value of one of {@code extraArgs} or {@code kubeletExtraArgs}. If it is absent, the result has the
     * path of {@code arguments}.
     */
    public Field argument(Field arguments, String name) {
        return argumentFields(arguments).stream()
                .filter(argument -> argument.name().equals(name))
                .map(Argument::value)
                .filter(Field::isPresent)
                .findFirst()
                .orElse(new Field(null, arguments.path()));
    }
}
