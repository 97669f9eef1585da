package dev.microvm.sdk.testing.internal.apiserver.verbs;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.testing.internal.apiserver.kinds.Kind;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/** The steps that keep what the server owns in an object. */
public final class Metadata {
    private static final String SUFFIX_LETTERS = "bcdfghjklmnpqrstvwxz2456789";
    private static final int SUFFIX_LENGTH = 5;
    private static final int PREFIX_LIMIT = 58;

    private Metadata() {}

    public static boolean isDeleting(Tree object) {
        return object.at("metadata", "deletionTimestamp") != null;
    }

    public static List<String> finalizers(Tree object) {
        return object.strings("metadata", "finalizers");
    }

    /** Sets a list in the metadata, which is absent when it is empty. */
    public static Tree withList(Tree object, String field, Collection<?> items) {
        return items.isEmpty() ? object.without("metadata", field) : object.withAt(items, "metadata", field);
    }

    public static Tree withoutFinalizer(Tree object, String finalizer) {
        return withList(
                object,
                "finalizers",
                finalizers(object).stream()
                        .filter(name -> !name.equals(finalizer))
                        .toList());
    }

    /** Gives a new object its identity, in place of any that it came with. */
    public static Tree born(Kind kind, Tree object, String now) {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        UUID uid = new UUID((random.nextLong() & ~0xf000L) | 0x4000L, (random.nextLong() >>> 2) | Long.MIN_VALUE);
        Tree.Builder metadata =
                object.tree("metadata").toBuilder().put("uid", uid.toString()).put("creationTimestamp", now);
        if (kind.has(Kind.Trait.GENERATION)) {
            metadata.put("generation", 1L);
        }
        return object.with("metadata", metadata.build());
    }

    static Tree withoutServerFields(Tree object) {
        Tree metadata = object.tree("metadata");
        for (String field :
                List.of("uid", "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds", "selfLink")) {
            metadata = metadata.without(field);
        }
        return object.with("metadata", metadata);
    }

    static Tree assignIdentity(Write write, Tree object) {
        return born(write.kind(), withoutServerFields(object), write.backend().now());
    }

    static Tree generateName(Write write, Tree object) {
        String prefix = object.string("metadata", "generateName");
        if (prefix.isEmpty() || !object.string("metadata", "name").isEmpty()) {
            return object;
        }
        while (true) {
            StringBuilder name = new StringBuilder(prefix.substring(0, Math.min(prefix.length(), PREFIX_LIMIT)));
            ThreadLocalRandom.current()
                    .ints(SUFFIX_LENGTH, 0, SUFFIX_LETTERS.length())
                    .forEach(i -> name.append(SUFFIX_LETTERS.charAt(i)));
            Tree named = object.withAt(name.toString(), "metadata", "name");
            if (write.backend().store().get(Target.of(write.kind(), named).key()) == null) {
                return named;
            }
        }
    }

    static Tree dropRepeatedOwners(Write write, Tree object) {
        List<Tree> owners = object.trees("metadata", "ownerReferences");
        if (owners.size() < 2) {
            return object;
        }
        Set<Tree> distinct = new LinkedHashSet<>();
        List<String> repeated = owners.stream()
                .filter(owner -> !distinct.add(owner))
                .map(owner -> owner.string("uid"))
                .toList();
        if (!repeated.isEmpty()) {
            write.call()
                    .warnings()
                    .add(
                            ".metadata.ownerReferences contains duplicate entries; API server dedups owner references in 1.20+,"
                                    + " and may reject such requests as early as 1.24; please fix your requests; duplicate UID(s) observed: "
                                    + String.join(", ", repeated));
        }
        return withList(object, "ownerReferences", distinct);
    }

    /** Puts back the top-level fields that a write to this resource or subresource cannot change. */
    static Tree keepUnwritable(Write write, Tree object) {
        Target target = write.call().target();
        Tree old = write.old() == null ? write.kind().blank() : write.live();
        Tree.Builder result = Tree.builder();
        object.forEach((field, value) -> {
            if (target.canWrite(field)) {
                result.put(field, value);
            }
        });
        old.forEach((field, value) -> {
            if (!target.canWrite(field)) {
                result.put(field, value);
            }
        });
        return target.canWrite("metadata")
                ? result.build()
                : withList(result.build(), "managedFields", object.list("metadata", "managedFields"));
    }

    static Tree keepServerFields(Write write, Tree object) {
        Tree old = write.live().tree("metadata");
        Tree.Builder metadata = object.tree("metadata").without("generation").without("selfLink").toBuilder();
        for (String field : List.of("generation", "resourceVersion", "creationTimestamp", "deletionTimestamp")) {
            metadata.putUnlessEmpty(field, old.get(field));
        }
        for (String field : List.of("uid", "deletionGracePeriodSeconds")) {
            if (!metadata.containsKey(field)) {
                metadata.putUnlessEmpty(field, old.get(field));
            }
        }
        return object.with("metadata", metadata.build());
    }

    static Tree countGeneration(Write write, Tree object) {
        boolean counts = write.kind().has(Kind.Trait.GENERATION)
                && !write.call().target().subresource().equals("status");
        return counts && !intent(write.kind(), object).equals(intent(write.kind(), write.live()))
                ? nextGeneration(object)
                : object;
    }

    static Tree nextGeneration(Tree object) {
        return object.at("metadata", "generation") instanceof Long current
                ? object.withAt(current + 1, "metadata", "generation")
                : object;
    }

    private static Tree intent(Kind kind, Tree object) {
        return kind.has(Kind.Trait.STATUS) ? object.without("metadata").without("status") : object.without("metadata");
    }
}
