package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What came of a microVM's first boot.
 *
 * @param runs whether kubeadm succeeded, or will as soon as there is a cluster to join
 * @param servesEndpoint whether its API server, if it has one, answers at the address that the Cluster has
 * @param problem why its Machine will never have a Node, if that is so
 */
record Guest(
        boolean runs,
        boolean initializes,
        boolean servesEndpoint,
        Network network,
        String nodeName,
        String kubeletVersion,
        Registration registration,
        Optional<String> problem) {

    /**
     * What the kubelet registers its Node with.
     *
     * @param taints absent if they are left to kubeadm
     */
    record Registration(Map<String, String> labels, Optional<List<Tree>> taints) {
        static final Registration PLAIN = new Registration(Map.of(), Optional.empty());
    }

    /** What a guest does for pod networking. */
    enum Network {
        NEEDS_CNI,
        INSTALLS_CNI,
        LACKS_MODULES
    }

    static final Guest NOT_BOOTED =
            new Guest(false, false, false, Network.NEEDS_CNI, "", "", Registration.PLAIN, Optional.empty());

    static Guest broken(String why) {
        return new Guest(
                false,
                false,
                false,
                Network.NEEDS_CNI,
                "",
                "",
                Registration.PLAIN,
                Optional.of("no Node will appear: " + why));
    }

    /** Returns a Machine's {@code status.nodeInfo}. What the simulation cannot know is empty. */
    Tree nodeInfo() {
        Tree.Builder info = Tree.builder()
                .put("kubeletVersion", kubeletVersion)
                .put("operatingSystem", "linux")
                .put("architecture", "amd64");
        List.of(
                        "kubeProxyVersion",
                        "containerRuntimeVersion",
                        "kernelVersion",
                        "osImage",
                        "machineID",
                        "systemUUID",
                        "bootID")
                .forEach(field -> info.put(field, ""));
        return info.build();
    }
}
