package dev.microvm.sdk.model.internal.clusterapi.view;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Separates what a person or a tool wrote into an object from what the server, the controllers and the SDK added. */
public final class Exports {
    private static final Pattern BOOKKEEPING = Pattern.compile("applied\\.microvm\\.dev/.*"
            + "|microvm\\.dev/(turn|turn-objects|applied-objects|fence|written-as|pending-.*|made-by-apply|restarted-at|drained-hosts|abandoned-microvms)"
            + "|kubectl\\.kubernetes\\.io/last-applied-configuration|deployment\\.kubernetes\\.io/revision"
            + "|machinedeployment\\.clusters\\.x-k8s\\.io/revision|controlplane\\.cluster\\.x-k8s\\.io/remediation-in-progress"
            + "|cluster\\.x-k8s\\.io/(conversion-data|paused)");

    private Exports() {}

    /** Returns the object without its status, and with only its name, namespace, labels and annotations as metadata. */
    public static CapiObject asWritten(CapiObject object) {
        Tree.Builder metadata =
                Tree.builder().put("name", object.name()).putUnlessEmpty("namespace", object.namespace());
        for (String field : List.of("labels", "annotations")) {
            Map<String, String> entries = new LinkedHashMap<>(object.tree().stringMap("metadata", field));
            entries.keySet().removeIf(BOOKKEEPING.asMatchPredicate());
            if (object.is(Kind.SECRET)) {
                entries.remove(Keys.MOVE);
            }
            metadata.putUnlessEmpty(field, entries);
        }
        return new CapiObject(object.tree().without("status").with("metadata", metadata.build()));
    }
}
