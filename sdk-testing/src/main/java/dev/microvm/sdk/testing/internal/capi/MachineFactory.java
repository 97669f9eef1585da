package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.GroupField;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.MachineField;
import dev.microvm.sdk.model.internal.document.tree.MergePatch;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.testing.internal.controller.Api;
import dev.microvm.sdk.testing.internal.controller.Draft;
import dev.microvm.sdk.testing.internal.controller.Key;
import dev.microvm.sdk.testing.internal.controller.OwnerRole;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;

/** Makes Machines, each with its MicrovmMachine and KubeadmConfig, as control planes and MachineSets do. */
final class MachineFactory {
    /** Kubernetes leaves vowels, and digits that look like them, out of generated names. */
    private static final String ALPHABET = "bcdfghjklmnpqrstvwxz2456789";

    static final int SUFFIX_LENGTH = 5;
    private static final int LONGEST_NAME = 63;

    /**
     * A name decides a worker's host, and a test should get the same hosts on every run. Each prefix has a sequence of its
     * own, so that it does not matter which owner comes first.
     */
    private final Map<String, Random> sequences = new HashMap<>();

    private final Api api;

    MachineFactory(Api api) {
        this.api = api;
    }

    /** Returns a name, made from the owner's, that no object of a kind has. */
    String newName(Kind kind, CapiObject owner) {
        String prefix = owner.name() + "-";
        prefix = prefix.substring(0, Math.min(prefix.length(), LONGEST_NAME - SUFFIX_LENGTH));
        Random random = sequences.computeIfAbsent(owner.namespace() + "/" + prefix, key -> new Random(key.hashCode()));
        while (true) {
            StringBuilder name = new StringBuilder(prefix);
            random.ints(SUFFIX_LENGTH, 0, ALPHABET.length()).forEach(index -> name.append(ALPHABET.charAt(index)));
            if (api.store().find(kind, owner, name.toString()).isEmpty()) {
                return name.toString();
            }
        }
    }

    /** Returns what an object made from a template starts as. */
    static Tree cloneOf(CapiObject template) {
        Tree annotations = Tree.of(
                Keys.CLONED_FROM_NAME,
                template.name(),
                "cluster.x-k8s.io/cloned-from-groupkind",
                template.kind() + "." + Key.of(template).kind().group());
        return MergePatch.apply(
                template.tree(GroupField.TEMPLATE), Tree.EMPTY.withAt(annotations, "metadata", "annotations"));
    }

    CapiObject newMachine(Tree metadata) {
        return new CapiObject(Kind.MACHINE.blank(api.layout()).tree().with("metadata", metadata));
    }

    /**
     * Creates one machine, and takes its parts back if that fails halfway.
     *
     * @param machine the Machine's metadata, which its parts get too, and its spec
     * @param config the content of its KubeadmConfig, unless its spec names a bootstrap Secret instead
     */
    void create(CapiObject owner, CapiObject machine, CapiObject infrastructureTemplate, Optional<Tree> config) {
        String name = newName(Kind.MACHINE, owner);
        Tree shared = Tree.of("metadata", Tree.of("labels", machine.labels()));
        CapiObject content =
                new CapiObject(machine.tree().withAt(List.of(MachineController.FINALIZER), "metadata", "finalizers"));
        List<CapiObject> parts = new ArrayList<>();
        try {
            parts.add(api.create(
                    Kind.MICROVM_MACHINE,
                    name,
                    MergePatch.apply(cloneOf(infrastructureTemplate), shared),
                    owner,
                    OwnerRole.PLAIN));
            content = content.with(MachineField.INFRASTRUCTURE_REF, Kind.MICROVM_MACHINE.reference(api.layout(), name));
            if (config.isPresent()) {
                parts.add(
                        api.create(Kind.CONFIG, name, MergePatch.apply(config.get(), shared), owner, OwnerRole.PLAIN));
                content = content.without(MachineField.BOOTSTRAP_SECRET)
                        .with(MachineField.BOOTSTRAP_REF, Kind.CONFIG.reference(api.layout(), name));
            }
            api.create(Kind.MACHINE, name, content.tree(), owner, OwnerRole.CONTROLLER);
        } catch (MicrovmException e) {
            parts.forEach(api::delete);
            throw e;
        }
    }

    /** Finds a template, and makes the Cluster an owner of it so that it goes when the Cluster does. */
    CapiObject adoptTemplate(Kind kind, String name, CapiObject cluster) {
        Draft template = api.edit(api.store().get(kind, cluster, name));
        template.ownedBy(cluster, OwnerRole.PLAIN).save();
        return template.object();
    }

    /** Copies a template's labels, annotations and timeouts to machines that exist, which replaces none of them. */
    void passOn(CapiObject owner, List<CapiObject> machines) {
        Tree metadata = Tree.of("metadata", owner.tree(GroupField.TEMPLATE_METADATA));
        for (CapiObject machine : machines) {
            CapiObject wanted = Timeouts.copy(owner, new CapiObject(MergePatch.apply(machine.tree(), metadata)));
            if (!wanted.equals(machine)) {
                api.edit(machine).change(unused -> wanted).save();
            }
        }
    }
}
