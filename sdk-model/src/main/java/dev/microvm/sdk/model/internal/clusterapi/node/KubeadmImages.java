package dev.microvm.sdk.model.internal.clusterapi.node;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField;
import dev.microvm.sdk.model.internal.clusterapi.view.KubernetesVersion;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The images that kubeadm pulls for a Kubernetes version. */
public final class KubeadmImages {
    private static final String DEFAULT_REPOSITORY = "registry.k8s.io";

    /** The tags that a range of patch releases uses, from the constants in kubeadm's source. */
    private record Tags(int minor, int firstPatch, int lastPatch, String etcd, String coreDns, String pause) {}

    private static final List<Tags> KNOWN = List.of(
            new Tags(29, 0, 2, "3.5.10-0", "v1.11.1", "3.9"),
            new Tags(29, 3, 6, "3.5.12-0", "v1.11.1", "3.9"),
            new Tags(30, 0, 4, "3.5.12-0", "v1.11.1", "3.9"),
            new Tags(30, 5, 14, "3.5.15-0", "v1.11.3", "3.9"),
            new Tags(31, 0, 0, "3.5.15-0", "v1.11.1", "3.10"),
            new Tags(31, 1, 13, "3.5.15-0", "v1.11.3", "3.10"),
            new Tags(31, 14, 14, "3.5.24-0", "v1.11.3", "3.10"),
            new Tags(32, 0, 9, "3.5.16-0", "v1.11.3", "3.10"),
            new Tags(32, 10, 13, "3.5.24-0", "v1.11.3", "3.10"),
            new Tags(33, 0, 5, "3.5.21-0", "v1.12.0", "3.10"),
            new Tags(33, 6, 13, "3.5.24-0", "v1.12.0", "3.10"),
            new Tags(34, 0, 1, "3.6.4-0", "v1.12.1", "3.10.1"),
            new Tags(34, 2, 4, "3.6.5-0", "v1.12.1", "3.10.1"),
            new Tags(35, 0, 12, "3.6.6-0", "v1.13.1", "3.10.1"),
            new Tags(36, 0, 8, "3.6.8-0", "v1.14.2", "3.10.2"),
            new Tags(37, 0, 3, "3.7.0-0", "v1.14.6", "3.10.2"));

    private KubeadmImages() {}

    /**
     * Returns the images of a KubeadmControlPlane's cluster. An image whose tag is unknown is returned without a tag.
     */
    public static List<String> of(CapiObject controlPlane) {
        String repository = or(controlPlane.string(KubeadmField.IMAGE_REPOSITORY), DEFAULT_REPOSITORY);
        Optional<Tags> tags = KubernetesVersion.parse(controlPlane.version())
                .flatMap(version -> KNOWN.stream()
                        .filter(known -> known.minor() == version.minor()
                                && version.patch() >= known.firstPatch()
                                && version.patch() <= known.lastPatch())
                        .findFirst());
        List<String> images = new ArrayList<>();
        for (String component : List.of("apiserver", "controller-manager", "scheduler", "proxy")) {
            images.add(repository + "/kube-" + component + ":"
                    + controlPlane.version().replace('+', '_'));
        }
        images.add(image(Tree.EMPTY, repository, "pause", tags.map(Tags::pause)));
        // Only the default registry has CoreDNS in a folder of its own.
        images.add(image(
                controlPlane.tree(KubeadmField.DNS),
                repository.equals(DEFAULT_REPOSITORY) ? repository + "/coredns" : repository,
                "coredns",
                tags.map(Tags::coreDns)));
        if (!controlPlane.has(KubeadmField.EXTERNAL_ETCD)) {
            images.add(image(controlPlane.tree(KubeadmField.LOCAL_ETCD), repository, "etcd", tags.map(Tags::etcd)));
        }
        return images;
    }

    private static String image(Tree overrides, String repository, String name, Optional<String> usualTag) {
        String tag = or(overrides.string("imageTag"), usualTag.orElse(""));
        return or(overrides.string("imageRepository"), repository) + "/" + name + (tag.isEmpty() ? "" : ":" + tag);
    }

    private static String or(String given, String otherwise) {
        return given.isEmpty() ? otherwise : given;
    }
}
