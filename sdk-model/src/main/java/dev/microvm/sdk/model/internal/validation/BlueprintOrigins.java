package dev.microvm.sdk.model.internal.validation;

import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.List;
import java.util.Map;

/** Leads from a field of a rendered object back to the field of the blueprint file that it came from. */
final class BlueprintOrigins {
    /** Prefixes of rendered fields and what they come from. {@code POOL} and {@code MACHINE} depend on the object. */
    private static final List<Map.Entry<String, String>> SOURCES = List.of(
            Map.entry("metadata.", ""),
            Map.entry("spec.controlPlaneEndpoint", "controlPlaneEndpoint"),
            Map.entry("spec.placement.staticPool.basicAuthSecret", "tokenSecret"),
            Map.entry("spec.placement.staticPool.hosts", "hosts"),
            Map.entry("spec.tlsSecretRef", "tlsSecret"),
            Map.entry("spec.microvmProxy", "proxy"),
            Map.entry("spec.sshPublicKeys", "sshKeys"),
            Map.entry("spec.clusterNetwork.pods.cidrBlocks", "podCidrs"),
            Map.entry("spec.clusterNetwork.services.cidrBlocks", "serviceCidrs"),
            Map.entry("spec.version", "kubernetesVersion"),
            Map.entry("spec.replicas", "controlPlaneReplicas"),
            Map.entry("spec.template.spec.version", "kubernetesVersion"),
            Map.entry("spec.template.spec.failureDomain", "POOL.host"),
            Map.entry("spec.template.spec.kernel.image", "MACHINE.kernelImage"),
            Map.entry("spec.template.spec.kernel.filename", "MACHINE.kernelFile"),
            Map.entry("spec.template.spec.rootVolume.image", "MACHINE.rootImage"),
            Map.entry("spec.template.spec.", "MACHINE."));

    private BlueprintOrigins() {}

    /** Returns a path in the blueprint, or an empty string if no one field of it is behind this one. */
    static String of(Tree blueprint, Resource rendered, String field) {
        String baseName = rendered.kind().endsWith("Template")
                ? rendered.name().substring(0, rendered.name().lastIndexOf('-'))
                : rendered.name();
        Field root = Field.root(blueprint);
        Field pool = root.child("workerPools").items().stream()
                .filter(each -> baseName.equals(
                        blueprint.string("name") + "-" + each.child("name").string()))
                .findFirst()
                .orElse(root);
        Field machine = (pool.child("machine").isPresent() ? pool : root).child("machine");
        return SOURCES.stream()
                .filter(source -> field.startsWith(source.getKey()))
                .findFirst()
                .map(source -> source.getValue()
                                .replace("POOL", pool.path().toString())
                                .replace("MACHINE", machine.path().toString())
                        + field.substring(source.getKey().length()))
                .orElse("");
    }
}
