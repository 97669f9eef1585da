package dev.microvm.sdk.testing.internal.apiserver.kinds;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.schema.Decoded;
import dev.microvm.sdk.model.internal.kubernetes.schema.KindSchema;
import dev.microvm.sdk.model.internal.kubernetes.schema.Verdict;
import dev.microvm.sdk.testing.internal.apiserver.table.Column;
import dev.microvm.sdk.testing.internal.apiserver.wire.Failure;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One version of a resource. The verbs are the same for all kinds, and ask this wherever kinds differ. */
public interface Kind {
    /** The ways in which built-in kinds depart from one another. */
    enum Trait {
        NAMESPACED,
        /** Defined by a CRD. */
        CUSTOM,
        /** Has a status subresource, which alone may write the status. */
        STATUS,
        /** Counts changes outside metadata and status in {@code metadata.generation}. */
        GENERATION,
        /** Takes an update that carries no resourceVersion. */
        UNCONDITIONAL_UPDATE,
        /** Lets an update make an object that does not exist. */
        CREATE_ON_UPDATE,
        /** Answers a delete with the object, and not with a Status. */
        RETURNS_DELETED,
        /** The kind is a query: a create returns the answer, and nothing is stored. */
        REVIEW
    }

    KindNames names();

    /** Returns the store's name for the objects, which all versions share. */
    String shelf();

    boolean has(Trait trait);

    KindSchema schema();

    /** Prunes and defaults what server-side apply has merged. */
    default Decoded decodeApplied(Tree merged) {
        return schema().decode(merged);
    }

    /** Returns the schema's source, for the OpenAPI document. */
    Tree openApi();

    /** Returns the paths of the scale subresource as a CRD declares them, or nothing if there is none. */
    Tree scale();

    List<Column> columns();

    /** Returns the path of each field that a selector may name, by its label. */
    Map<String, List<String>> selectableFields();

    /** Refuses a field that no selector may name. */
    default void checkSelectable(String label) {
        if (!selectableFields().containsKey(label)) {
            throw Failure.badRequest("field label not supported: " + label);
        }
    }

    /** Returns an object with nothing set, against which a create is compared. */
    Tree blank();

    /** Returns a stored object as this version shows it. */
    Tree present(Tree stored);

    /** Returns an object of this version as it is stored. */
    Tree toStored(Tree object);

    /** Sets what the server owns in an object that is being made or, if there is an old one, changed. */
    default Tree prepare(Tree object, @Nullable Tree old) {
        return object;
    }

    /** Validates a write to the object itself or to a subresource. */
    Verdict validate(Tree object, @Nullable Tree old, String subresource);

    /** Returns what every request is warned of, such as a deprecated version. */
    default List<String> warnings() {
        return List.of();
    }
}
