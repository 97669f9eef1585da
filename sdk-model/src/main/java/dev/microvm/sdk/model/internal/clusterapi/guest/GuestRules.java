package dev.microvm.sdk.model.internal.clusterapi.guest;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** All rules for the boot of a node, from the microVM's start until its Node registers. */
public final class GuestRules {
    /** The rules for what ends up in kubeadm's configuration file. */
    private static final List<GuestRule> CONFIGURATION = Stream.of(
                    RangeRules.ALL, KubeadmConfigRules.ALL, ArgumentRules.ALL, MountRules.ALL, KubeVipRules.ALL)
            .flatMap(List::stream)
            .toList();

    public static final List<GuestRule> ALL =
            Stream.concat(CloudInitRules.ALL.stream(), CONFIGURATION.stream()).toList();

    private GuestRules() {}

    /** Returns the mistakes in the order in which a boot would meet them. */
    public static List<Mistake> check(NodeSetup node) {
        List<Mistake> found = new ArrayList<>();
        run(CloudInitRules.ALL, node, found::add);
        boolean edited = node.kubeadm().editsConfiguration();
        run(CONFIGURATION, node, mistake -> found.add(edited ? inDoubt(mistake) : mistake));
        return found;
    }

    private static void run(List<GuestRule> rules, NodeSetup node, Consumer<Mistake> sink) {
        rules.forEach(rule -> rule.body().accept(node, new GuestRule.Mistakes(rule, false, sink)));
    }

    private static Mistake inDoubt(Mistake mistake) {
        return mistake.stopsNode()
                ? new Mistake(
                        mistake.rule(),
                        mistake.inCluster(),
                        mistake.field(),
                        Mistake.Effect.HARMS,
                        mistake.message() + " (unless the command that edits kubeadm's configuration corrects this)")
                : mistake;
    }
}
