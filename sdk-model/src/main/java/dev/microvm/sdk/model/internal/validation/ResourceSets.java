package dev.microvm.sdk.model.internal.validation;

import dev.microvm.sdk.model.internal.clusterapi.view.ResourceSetField;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.kubernetes.meta.LabelSelector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Finds the ClusterResourceSets that select a Cluster, without trying each one of a repository on each Cluster. */
final class ResourceSets<T> {
    private static final List<String> ANY_LABEL = List.of();

    private record Entry<T>(LabelSelector selector, T set) {}

    /** The sets, indexed by namespace and by one label that their selector requires. */
    private final Map<String, Map<List<String>, List<Entry<T>>>> entries = new HashMap<>();

    static LabelSelector selectorOf(Subject set) {
        return selectorIn(set.at(ResourceSetField.CLUSTER_SELECTOR));
    }

    /** Returns an empty selector for one that is malformed, which another rule reports. */
    static LabelSelector selectorIn(Field field) {
        try {
            return LabelSelector.fromTree(field.tree());
        } catch (IllegalArgumentException malformed) {
            return new LabelSelector(List.of());
        }
    }

    static Map<String, String> labelsOf(Subject cluster) {
        return cluster.at("metadata.labels").tree().stringMap();
    }

    void add(String namespace, LabelSelector selector, T set) {
        Map<List<String>, List<Entry<T>>> byLabel = entries.computeIfAbsent(namespace, unused -> new HashMap<>());
        List<String> rarest = selector.requirements().stream()
                .filter(demand -> demand.operator() == LabelSelector.Operator.IN
                        && demand.values().size() == 1)
                .map(demand -> List.of(demand.key(), demand.values().get(0)))
                .min(Comparator.comparingInt(
                        label -> byLabel.getOrDefault(label, List.of()).size()))
                .orElse(ANY_LABEL);
        byLabel.computeIfAbsent(rarest, unused -> new ArrayList<>()).add(new Entry<>(selector, set));
    }

    List<T> selecting(String namespace, Map<String, String> labels) {
        Map<List<String>, List<Entry<T>>> byLabel = entries.getOrDefault(namespace, Map.of());
        return Stream.concat(
                        labels.entrySet().stream().map(label -> List.of(label.getKey(), label.getValue())),
                        Stream.of(ANY_LABEL))
                .flatMap(label -> byLabel.getOrDefault(label, List.of()).stream())
                .filter(entry -> entry.selector().selects(labels))
                .map(Entry::set)
                .toList();
    }
}
