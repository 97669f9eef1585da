package dev.microvm.sdk.testing.internal.apiserver.kinds;

import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinSchemas;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the server owns in a Namespace. */
public final class Namespaces {
    /** The finalizer in a namespace's spec that holds it until its contents are gone. */
    public static final String FINALIZER = "kubernetes";

    private Namespaces() {}

    public static boolean isTerminating(Tree namespace) {
        return namespace.string("status", "phase").equals("Terminating");
    }

    static Tree prepare(Tree namespace, @Nullable Tree old) {
        if (old != null) {
            return namespace.with("spec", old.get("spec"));
        }
        Set<String> finalizers = new LinkedHashSet<>(namespace.strings("spec", "finalizers"));
        finalizers.add(FINALIZER);
        return BuiltinSchemas.NAMESPACE
                .decode(namespace.withAt(finalizers, "spec", "finalizers"))
                .object();
    }

    static List<FieldError> checkPhase(Tree namespace) {
        boolean deleting = namespace.at("metadata", "deletionTimestamp") != null;
        String phase = namespace.string("status", "phase");
        String expected = deleting ? "Terminating" : "Active";
        String demand =
                "may only be '" + expected + "' if `deletionTimestamp` is " + (deleting ? "not empty" : "empty");
        return phase.equals(expected)
                ? List.of()
                : List.of(FieldError.invalid(FieldPath.of("status", "Phase"), phase, demand));
    }
}
