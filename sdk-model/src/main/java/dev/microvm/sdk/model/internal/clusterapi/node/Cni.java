package dev.microvm.sdk.model.internal.clusterapi.node;

import dev.microvm.sdk.model.internal.clusterapi.view.SecretData;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.regex.Pattern;

/** Recognises a network plugin, without which Nodes register and never become Ready. */
public final class Cni {
    private static final Pattern SIGNS =
            Pattern.compile("(?i)\\bcni\\b|flannel|cilium|calico|tigera|weave-net|antrea|kube-router|kube-ovn|kindnet");

    private Cni() {}

    /** Tells whether manifests or a script name a well-known plugin, or CNI itself as its directories do. */
    public static boolean isIn(String text) {
        return SIGNS.matcher(text).find();
    }

    /** Applies {@link #isIn(String)} to the data of a ConfigMap, or of a Secret as the API server stores it. */
    public static boolean isIn(Tree addOn) {
        boolean encoded = addOn.string("kind").equals("Secret");
        return addOn.tree("data").keySet().stream()
                .map(key -> encoded ? SecretData.read(addOn, key).orElse("") : addOn.string("data", key))
                .anyMatch(Cni::isIn);
    }
}
