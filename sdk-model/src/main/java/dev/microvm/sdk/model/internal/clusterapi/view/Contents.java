package dev.microvm.sdk.model.internal.clusterapi.view;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares specs by their meaning, whichever tool or version of Cluster API wrote them. */
public final class Contents {
    /** The defaults that the webhooks fill in for one API version but not for the other. */
    private static final Map<String, String> DEFAULTS =
            Map.of("format", "cloud-config", "imagePullPolicy", "IfNotPresent");

    /** The maps whose keys are the user's, in which even an empty value means something. */
    private static final Pattern USER_MAP =
            Pattern.compile("kernelCmdline|labels|annotations|featureGates|.*[eE]xtraArgs");

    private final boolean sortsArguments;

    private Contents(boolean sortsArguments) {
        this.sortsArguments = sortsArguments;
    }

    public static boolean areEqual(Tree one, Tree other) {
        return Objects.equals(new Contents(true).meaning("", one), new Contents(true).meaning("", other));
    }

    /** Compares two values of one field. The order of arguments matters, as it does to a control plane. */
    public static boolean areSame(String key, @Nullable Object one, @Nullable Object other) {
        return Objects.equals(
                new Contents(false).meaning("", Tree.of(key, one)),
                new Contents(false).meaning("", Tree.of(key, other)));
    }

    private @Nullable Object meaning(String key, @Nullable Object value) {
        if (value instanceof Tree tree && !USER_MAP.matcher(key).matches()) {
            Tree.Builder kept = Tree.builder();
            tree.forEach((name, child) -> {
                // An empty list means no taints, while an absent one means the default taints.
                if (name.equals("taints") && child != null) {
                    kept.put(name, meaning(name, child));
                } else if (!isDefault(name, child)) {
                    kept.putUnlessEmpty(name, meaning(name, child));
                }
            });
            return kept.build();
        }
        if (value instanceof List<?> items) {
            Stream<@Nullable Object> meanings = items.stream().map(item -> meaning("", item));
            // Converting from v1beta1's map puts the arguments in the order of their names.
            return sortsArguments && USER_MAP.matcher(key).matches()
                    ? meanings.sorted(
                                    Comparator.comparing(item -> item instanceof Tree tree ? tree.string("name") : ""))
                            .toList()
                    : meanings.toList();
        }
        return value;
    }

    private static boolean isDefault(String key, @Nullable Object value) {
        return value == null || value.equals(DEFAULTS.get(key)) || (key.equals("readOnly") && value.equals(false));
    }
}
