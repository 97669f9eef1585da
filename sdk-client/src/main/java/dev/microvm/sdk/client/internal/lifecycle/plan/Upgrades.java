package dev.microvm.sdk.client.internal.lifecycle.plan;

import dev.microvm.sdk.client.cluster.Upgrade;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSnapshot;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterState;
import dev.microvm.sdk.client.internal.lifecycle.state.Goal;
import dev.microvm.sdk.client.internal.lifecycle.state.Group;
import dev.microvm.sdk.client.internal.lifecycle.state.ObjectKey;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.error.Violation;
import dev.microvm.sdk.model.infra.v1alpha1.MicrovmMachineTemplate;
import dev.microvm.sdk.model.internal.clusterapi.node.NodeMachine;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.KubernetesVersion;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.document.tree.ContentHash;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.manifest.Manifests;
import dev.microvm.sdk.model.validation.Layer;
import dev.microvm.sdk.model.validation.Report;
import dev.microvm.sdk.model.validation.Validator;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Gives every group a new version and a copy of its machine template with the new image, whichever tool made it. */
public final class Upgrades {
    private static final int HASH_BYTES = 4;
    private static final Validator VALIDATOR = Validator.create();

    private Upgrades() {}

    static List<Desired> overlay(List<Desired> objects, ClusterState state, Goal goal) {
        if (goal.upgrade().isEmpty()) {
            return objects;
        }
        Upgrade upgrade = goal.upgrade().get();
        ClusterSnapshot snapshot = state.snapshot();
        Map<ObjectKey, Desired> groups = new LinkedHashMap<>();
        for (Group group : snapshot.groups()) {
            CapiObject owner = group.owner();
            if (!owner.isDeleting()
                    && !(owner.is(Kind.DEPLOYMENT) && goal.removals().contains(owner.name()))) {
                groups.put(ObjectKey.of(owner), new Desired(owner, Optional.of(owner), true));
            }
        }
        objects.forEach(deferred -> groups.put(deferred.key(), deferred));

        List<Desired> templates = new ArrayList<>();
        List<Desired> upgraded = new ArrayList<>();
        for (Desired group : groups.values()) {
            String templateName = group.object().infrastructureName();
            CapiObject template = state.find(Kind.MICROVM_TEMPLATE, templateName)
                    .orElseThrow(() -> new NotFoundException("Cannot upgrade " + state.subject()
                            + ": the MicrovmMachineTemplate \"" + templateName + "\" of " + group.object()
                            + " does not exist"));
            CapiObject owner = group.object().withVersion(KubernetesVersion.withPrefix(upgrade.kubernetesVersion()));
            String image = imageFor(owner, upgrade, snapshot);
            if (!NodeMachine.of(template.tree()).rootImage().string().equals(image)) {
                CapiObject copy = copyWithImage(template, image, owner, snapshot);
                templates.add(new Desired(copy, state.find(ObjectKey.of(copy)), false));
                owner = owner.withInfrastructureName(copy.name());
            }
            upgraded.add(group.with(owner.tree()));
        }
        requireSupportedArguments(upgraded, state);
        return Stream.concat(templates.stream(), upgraded.stream()).toList();
    }

    /** Refuses a Kubernetes version that no longer supports an argument or a feature gate that a group uses. */
    private static void requireSupportedArguments(List<Desired> upgraded, ClusterState state) {
        List<Desired> changed = upgraded.stream()
                .filter(group -> !group.live()
                        .map(CapiObject::version)
                        .equals(Optional.of(group.object().version())))
                .toList();
        if (!changed.isEmpty()) {
            Report report = VALIDATOR.validateUpdate(
                    withKubeadmSpecs(changed.stream().flatMap(group -> group.live().stream()), state),
                    withKubeadmSpecs(changed.stream().map(Desired::object), state));
            Report.of(report.findings().stream()
                            .filter(finding -> finding.layer().equals(Layer.GUEST)
                                    && finding.rule().endsWith("-version"))
                            .toList())
                    .throwIfErrors();
        }
    }

    private static Manifests withKubeadmSpecs(Stream<CapiObject> groups, ClusterState state) {
        return Manifests.of(groups.flatMap(group -> Stream.concat(
                        Stream.of(group), state.find(Kind.CONFIG_TEMPLATE, group.kubeadmConfigName()).stream()))
                .map(object -> Unstructured.fromTree(object.tree()))
                .toList());
    }

    /** Throws unless a new upgrade is valid for the cluster. Later steps skip this, since a pool may be gone. */
    public static void requireUsable(Upgrade upgrade, ClusterSnapshot snapshot) {
        if (KubernetesVersion.parse(upgrade.kubernetesVersion()).isEmpty()) {
            String why = "\"" + upgrade.kubernetesVersion() + "\" is not a version such as v1.34.1";
            throw new InvalidException(
                    "Cannot upgrade cluster " + snapshot.namespace() + "/" + snapshot.name() + ": " + why,
                    List.of(Violation.of("kubernetesVersion", "upgrade", why)));
        }
        snapshot.cluster().ifPresent(cluster -> {
            GivenObjects.requireNoTopology(cluster);
            snapshot.requireControlPlane();
            upgrade.poolRootImages().keySet().forEach(snapshot::requirePool);
        });
    }

    private static String imageFor(CapiObject owner, Upgrade upgrade, ClusterSnapshot snapshot) {
        Map<String, String> images = owner.is(Kind.DEPLOYMENT) ? upgrade.poolRootImages() : Map.of();
        return images.getOrDefault(
                owner.name(), images.getOrDefault(snapshot.poolName(owner.name()), upgrade.rootImage()));
    }

    /** Names the copy after its content, so that a repeated upgrade finds the one that it made before. */
    private static CapiObject copyWithImage(
            CapiObject template, String image, CapiObject owner, ClusterSnapshot snapshot) {
        Field field = NodeMachine.of(template.tree()).rootImage();
        Tree spec = field.setIn(template.tree(), image).tree("spec");
        Unstructured copy = Unstructured.of(
                        MicrovmMachineTemplate.TYPE, owner.name() + "-" + ContentHash.of(spec, HASH_BYTES))
                .withNamespace(snapshot.namespace())
                .withLabel(Keys.CLUSTER_NAME, snapshot.name())
                .with("spec", spec);
        // Only the image is validated. The rest of the template is already in use, so this call must not reject it.
        Report.of(VALIDATOR.validate(copy).findings().stream()
                        .filter(finding -> finding.field().equals(field.path().toString()))
                        .toList())
                .throwIfErrors();
        return CapiObject.of(copy);
    }
}
