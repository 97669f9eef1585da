package dev.microvm.sdk.client.internal.converge;

import dev.microvm.sdk.model.internal.capi.CapiObject;
import dev.microvm.sdk.model.internal.capi.Kind;
import dev.microvm.sdk.model.internal.tree.Tree;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The order in which objects are written, so that each finds what it refers to. They are removed in reverse. */
final class Stage {
    /** The kinds that a sweep always looks at. Objects of any other kind are noted in the {@link Ledger}. */
    static final List<Kind> KINDS = List.of(
            Kind.SECRET,
            Kind.CONFIG_MAP,
            Kind.MICROVM_CLUSTER,
            Kind.MICROVM_TEMPLATE,
            Kind.CONFIG_TEMPLATE,
            Kind.RESOURCE_SET,
            Kind.CONTROL_PLANE,
            Kind.DEPLOYMENT,
            Kind.HEALTH_CHECK);

    static final Comparator<Tree> WRITE_ORDER = Comparator.comparingInt(Stage::rank);

    private Stage() {}

    /** Returns the kind of an object, unless it is another group's kind of the same name. */
    static Optional<Kind> kindOf(Tree object) {
        String apiVersion = object.string("apiVersion");
        return Kind.named(object.string("kind"))
                .filter(kind ->
                        kind.group().isEmpty() ? apiVersion.equals("v1") : apiVersion.startsWith(kind.group() + "/"));
    }

    static boolean is(Kind kind, Tree object) {
        return kindOf(object).equals(Optional.of(kind));
    }

    static Optional<CapiObject> first(Kind kind, List<Tree> objects) {
        return objects.stream().filter(object -> is(kind, object)).findFirst().map(CapiObject::new);
    }

    static boolean isNamespace(Tree object) {
        return object.string("apiVersion").equals("v1") && object.string("kind").equals("Namespace");
    }

    /** The Cluster comes last, since nothing starts until it is there. */
    private static int rank(Tree object) {
        if (isNamespace(object)) {
            return -1;
        }
        if (is(Kind.CLUSTER, object)) {
            return KINDS.size() + 1;
        }
        return kindOf(object).filter(KINDS::contains).map(KINDS::indexOf).orElse(KINDS.size());
    }
}
