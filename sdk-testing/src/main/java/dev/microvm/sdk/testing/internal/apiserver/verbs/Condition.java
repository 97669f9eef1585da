package dev.microvm.sdk.testing.internal.apiserver.verbs;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.LinkedHashMap;
import java.util.Map;

/** A condition in the status of a Namespace or a CRD. */
public record Condition(String type, boolean holds, String reason, String message) {
    /** Returns the object with this condition. Its time moves only when its status does. */
    public Tree setOn(Tree object, String now) {
        Map<String, Tree> conditions = new LinkedHashMap<>();
        object.trees("status", "conditions").forEach(condition -> conditions.put(condition.string("type"), condition));
        Tree previous = conditions.getOrDefault(type, Tree.EMPTY);
        String status = holds ? "True" : "False";
        String since = previous.string("status").equals(status) ? previous.string("lastTransitionTime") : now;
        conditions.put(
                type,
                Tree.of(
                        "type",
                        type,
                        "status",
                        status,
                        "lastTransitionTime",
                        since,
                        "reason",
                        reason,
                        "message",
                        message));
        return object.withAt(conditions.values(), "status", "conditions");
    }
}
