package dev.microvm.sdk.model.internal.clusterapi.node;

import dev.microvm.sdk.model.internal.kubernetes.meta.Names;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The rules for which labels the kubelet and Cluster API can put on a Node. */
public final class NodeLabels {
    public static final String CONTROL_PLANE_ROLE = "node-role.kubernetes.io/control-plane";

    public static final List<String> TAINT_EFFECTS = List.of("NoSchedule", "PreferNoSchedule", "NoExecute");

    private static final Pattern FROM_MACHINE = Pattern.compile(
            "(node-role\\.kubernetes\\.io|([^/]*\\.)?(node-restriction\\.kubernetes\\.io|node\\.cluster\\.x-k8s\\.io))(/.*)?");
    private static final Pattern RESERVED = Pattern.compile("([^/]*\\.)?(kubernetes|k8s)\\.io/.*");
    private static final Pattern OPEN_TO_KUBELET = Pattern.compile("([^/]*\\.)?(kubelet|node)\\.kubernetes\\.io/.*"
            + "|(topology|failure-domain\\.beta)\\.kubernetes\\.io/(zone|region)"
            + "|kubernetes\\.io/(hostname|os|arch)|beta\\.kubernetes\\.io/(instance-type|os|arch)");

    private NodeLabels() {}

    /** Tells whether Cluster API copies the label from a Machine to its Node. */
    public static boolean comesFromMachine(String key) {
        return FROM_MACHINE.matcher(key).matches();
    }

    /** Returns what is malformed in the key or the value of a label or a taint. */
    public static Optional<String> problem(String key, String value) {
        return Stream.concat(Names.qualifiedName(key).stream(), Names.labelValue(value).stream())
                .findFirst();
    }

    /** Tells whether the kubelet exits when it is given the label. */
    public static boolean stopsKubelet(String key) {
        return RESERVED.matcher(key).matches() && !OPEN_TO_KUBELET.matcher(key).matches();
    }
}
