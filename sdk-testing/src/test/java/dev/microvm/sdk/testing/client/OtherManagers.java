package dev.microvm.sdk.testing.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.client.resource.Patch;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.client.resource.WriteOptions;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.ArrayList;
import java.util.List;

/** Edits a cluster as people and other tools do, and remembers what of that no apply may undo. */
final class OtherManagers {
    private static final WriteOptions KUBECTL =
            WriteOptions.builder().fieldManager("kubectl").build();
    private static final String TICKET = "example.com/ticket";

    private final Rig lab;
    private final List<String> copies = new ArrayList<>();
    private String ticket = "";

    OtherManagers(Rig lab) {
        this.lab = lab;
    }

    /** Applies the objects as they are, and so comes to own each of their fields too. */
    void applyToo(ClusterBlueprint blueprint, ClusterApiVersion version) {
        blueprint.render(version).resources().stream()
                .filter(object -> object.kind().equals(Kind.MICROVM_CLUSTER.kind()))
                .forEach(object -> in(Kind.MICROVM_CLUSTER)
                        .apply(Unstructured.fromTree(object.toTree()), KUBECTL.withForce(true)));
    }

    void addSshKey() {
        Tree user = Tree.of("user", "guest", "authorizedKeys", List.of(RandomBlueprints.SSH_KEY));
        patch(Kind.MICROVM_CLUSTER, "lab", Tree.EMPTY.withAt(List.of(user), "spec", "sshPublicKeys"));
    }

    void annotate(String value) {
        ticket = value;
        patch(Kind.CONTROL_PLANE, "lab-control-plane", Tree.EMPTY.withAt(value, "metadata", "annotations", TICKET));
    }

    /** Does what {@code kubectl get -o yaml}, a rename and {@code kubectl create} do. */
    void copyAddon() {
        Tree original = Tree.from(in(Kind.CONFIG_MAP).get("lab-addon-cni").toTree());
        String name = "copy-" + copies.size();
        Tree metadata = original.tree("metadata")
                .with("name", name)
                .without("uid")
                .without("resourceVersion")
                .without("managedFields");
        in(Kind.CONFIG_MAP).create(Unstructured.fromTree(original.with("metadata", metadata)), KUBECTL);
        copies.add(name);
    }

    void assertThatTheirWorkStays() {
        assertThat(in(Kind.CONFIG_MAP).list())
                .as("guarantee 2: apply deletes only what it wrote")
                .map(Unstructured::name)
                .containsAll(copies);
        assertThat(CapiObject.of(in(Kind.CONTROL_PLANE).get("lab-control-plane"))
                        .annotation(TICKET))
                .as("guarantee 3: a field that no blueprint speaks of is left alone")
                .isEqualTo(ticket);
    }

    private void patch(Kind kind, String name, Tree patch) {
        in(kind).patch(name, Patch.merge(patch), KUBECTL);
    }

    private Resources<Unstructured> in(Kind kind) {
        return lab.all(kind).inNamespace("default");
    }
}
