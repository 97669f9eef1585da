package dev.microvm.sdk.model.blueprint;

import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.infra.v1alpha1.MicrovmMachineSpec;
import dev.microvm.sdk.model.internal.clusterapi.node.KubeadmImages;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.MicrovmView;
import dev.microvm.sdk.model.manifest.Manifests;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the images that a blueprint needs. It reads the rendered objects, so that patches are taken into account. */
final class BlueprintImages {
    private static final Set<String> CONTAINER_LISTS = Set.of("containers", "initContainers");

    private BlueprintImages() {}

    static List<String> of(ClusterBlueprint blueprint) {
        NavigableSet<String> images = new TreeSet<>();
        ClusterApiVersion.known().stream()
                .flatMap(version -> blueprint.render(version).resources().stream())
                .map(CapiObject::of)
                .forEach(object -> {
                    if (object.is(Kind.MICROVM_TEMPLATE)) {
                        MicrovmMachineSpec spec = new MicrovmView(object).spec();
                        Stream.concat(spec.kernel().stream(), spec.initrd().stream())
                                .forEach(file -> file.image().ifPresent(images::add));
                        Stream.concat(spec.rootVolume().stream(), spec.volumes().stream())
                                .forEach(volume -> volume.image().ifPresent(images::add));
                    } else if (object.is(Kind.CONTROL_PLANE)) {
                        images.addAll(KubeadmImages.of(object));
                    }
                });
        if (!blueprint.externalLoadBalancer()) {
            images.add(blueprint.kubeVipImage());
        }
        blueprint
                .addons()
                .forEach(addon -> Manifests.parse(addon.yaml())
                        .resources()
                        .forEach(object -> collect("", object.toTree(), images)));
        images.remove("");
        return List.copyOf(images);
    }

    private static void collect(Object key, @Nullable Object value, Set<String> images) {
        if (value instanceof Map<?, ?> map) {
            if (CONTAINER_LISTS.contains(key) && map.get("image") instanceof String image) {
                images.add(image);
            }
            map.forEach((name, child) -> collect(name, child, images));
        } else if (value instanceof List<?> items) {
            items.forEach(item -> collect(key, item, images));
        }
    }
}
