package dev.microvm.sdk.testing.internal.apiserver.verbs;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.LabelSelector;
import dev.microvm.sdk.testing.internal.apiserver.kinds.Kind;
import dev.microvm.sdk.testing.internal.apiserver.wire.FieldSelector;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/**
 * The options of a list or a watch.
 *
 * @param version the {@code resourceVersion} parameter, or -1 if there is none
 * @param exact whether a list must be of just that version
 */
public record Selection(
        LabelSelector labels, FieldSelector fields, long version, boolean exact, long limit, String continueToken) {
    boolean selectsAll() {
        return labels.isEmpty() && fields.isEmpty();
    }

    /** Returns the test for stored objects. */
    Predicate<Tree> filter(Kind kind) {
        Map<String, List<String>> paths = kind.selectableFields();
        return stored -> labels.matches(stored.tree("metadata", "labels"))
                && fields.matches(label -> Objects.toString(
                        stored.at(requireNonNull(paths.get(label)).toArray(new String[0])), ""));
    }
}
