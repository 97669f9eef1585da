package dev.microvm.sdk.client.internal.converge;

import dev.microvm.sdk.client.cluster.Upgrade;
import dev.microvm.sdk.client.internal.snapshot.ClusterSite;
import dev.microvm.sdk.client.internal.snapshot.ClusterSnapshot;
import dev.microvm.sdk.client.internal.snapshot.Group;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.error.Violation;
import dev.microvm.sdk.model.internal.capi.CapiObject;
import dev.microvm.sdk.model.internal.capi.Keys;
import dev.microvm.sdk.model.internal.capi.Kind;
import dev.microvm.sdk.model.internal.capi.KubernetesVersion;
import dev.microvm.sdk.model.internal.capi.Layout;
import dev.microvm.sdk.model.internal.meta.Field;
import dev.microvm.sdk.model.internal.tree.ContentHash;
import dev.microvm.sdk.model.internal.tree.Tree;
import dev.microvm.sdk.model.validation.Finding;
import dev.microvm.sdk.model.validation.Report;
import dev.microvm.sdk.model.validation.Validator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Makes the goal of an upgrade from the objects that a cluster has, whichever tool made them. */
public final class UpgradeGoal {
    private static final int HASH_BYTES = 4;

    private UpgradeGoal() {}

    public static Goal of(ClusterSite site, Upgrade upgrade, Validator validator) {
        String given = upgrade.kubernetesVersion();
        if (KubernetesVersion.parse(given).isEmpty()) {
            throw invalid(site, "kubernetesVersion", "\"" + given + "\" is not a version such as v1.34.1");
        }
        String version = KubernetesVersion.withPrefix(given);
        return new Goal(
                snapshot -> objects(site, snapshot, upgrade, version, validator), true, Optional.empty(), List.of());
    }

    private static List<Tree> objects(
            ClusterSite site, ClusterSnapshot snapshot, Upgrade upgrade, String version, Validator validator) {
        if (snapshot.cluster().isEmpty()) {
            throw site.absent();
        }
        snapshot.requireControlPlane();
        Map<String, String> images = new HashMap<>();
        upgrade.poolRootImages()
                .forEach((pool, image) ->
                        images.put(snapshot.requirePool(pool).owner().name(), image));
        List<Tree> objects = new ArrayList<>();
        for (Group group : snapshot.groups()) {
            CapiObject owner = group.owner();
            if (owner.isDeleting()) {
                continue;
            }
            String image = owner.is(Kind.DEPLOYMENT)
                    ? images.getOrDefault(owner.name(), upgrade.rootImage())
                    : upgrade.rootImage();
            Tree template = site.find(Kind.MICROVM_TEMPLATE, owner.infrastructureName())
                    .orElseThrow(
                            () -> new NotFoundException("Cannot upgrade " + site + ": the MicrovmMachineTemplate \""
                                    + owner.infrastructureName() + "\" of " + owner + " does not exist"))
                    .tree();
            Field root = Field.root(owner.tree());
            Field machineSpec = owner.is(Kind.DEPLOYMENT) ? Layout.machineSpec(root) : root.child("spec");
            Tree upgraded = machineSpec.child("version").setIn(owner.tree(), version);
            if (!Sequence.imageOf(template).equals(image)) {
                Tree copy = copyWithImage(site, owner, template, image);
                requireUsableImage(validator, copy);
                objects.add(copy);
                upgraded = owner.layout()
                        .infrastructureRef(root)
                        .child("name")
                        .setIn(upgraded, copy.string("metadata", "name"));
            }
            objects.add(upgraded);
        }
        return objects;
    }

    /** Names the copy after its content, so that a repeated upgrade finds the one that it made before. */
    private static Tree copyWithImage(ClusterSite site, CapiObject owner, Tree template, String image) {
        Tree spec = template.withAt(image, Sequence.ROOT_IMAGE.toArray(String[]::new))
                .tree("spec");
        Unstructured copy = Unstructured.of(
                        Kind.MICROVM_TEMPLATE.type(site.layout()),
                        owner.name() + "-" + ContentHash.of(spec, HASH_BYTES))
                .withNamespace(site.namespace())
                .withLabel(Keys.CLUSTER_NAME, site.name())
                .with("spec", spec);

        return Marks.put(site, Tree.from(copy.toTree()));
    }

    /** Judges only the image. The rest of the template is in use already, and is not this call's to refuse. */
    private static void requireUsableImage(Validator validator, Tree template) {
        List<Finding> findings =
                validator.validate(Unstructured.fromTree(template)).findings();
        Report.of(findings.stream()
                        .filter(finding -> finding.field().equals(String.join(".", Sequence.ROOT_IMAGE)))
                        .toList())
                .throwIfErrors();
    }

    private static InvalidException invalid(ClusterSite site, String field, String why) {
        return new InvalidException(
                "Cannot upgrade " + site + ": " + why, List.of(Violation.of(field, "upgrade", why)));
    }
}
