package dev.microvm.sdk.client.internal.lifecycle.state;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.MachineField;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.MalformedJsonException;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * The annotations on a Cluster that record which changes an apply or upgrade has deferred.
 *
 * @param id the id of their goal, or empty if there are none
 * @param steps a readable line for each change
 * @param encoded what any process needs to take the next step, as JSON in gzip and Base64; release 0.1.0 stored none
 */
public record Pending(String id, List<String> steps, String encoded) {
    public static final Pending NONE = new Pending("", List.of(), "");

    static final String ID = "microvm.dev/pending-id";
    static final String STEPS = "microvm.dev/pending-steps";
    static final String GOAL = "microvm.dev/pending-goal";

    private static final int MAX_BYTES = 16 << 20;

    /**
     * What is left to do.
     *
     * @param waits for each deferred change, what it waits for
     */
    public record Rest(Goal goal, List<List<Prerequisite>> waits) {}

    public static Pending on(Optional<CapiObject> cluster) {
        return cluster.map(found -> new Pending(
                        found.annotation(ID), found.annotation(STEPS).lines().toList(), found.annotation(GOAL)))
                .orElse(NONE);
    }

    public static Pending of(Rest rest, List<String> steps) {
        List<List<Tree>> waits = rest.waits().stream()
                .map(all -> all.stream()
                        .map(one -> Tree.of("type", one.type().name(), "subject", one.subject()))
                        .toList())
                .toList();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(Json.toBytes(rest.goal().toTree().with("waits", waits)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Pending(rest.goal().id(), steps, Base64.getEncoder().encodeToString(bytes.toByteArray()));
    }

    public boolean exists() {
        return !id.isEmpty();
    }

    /**
     * Decodes the remaining work. Returns nothing if the annotation is unreadable, or if a release that stores no goal
     * has overwritten the other annotations.
     */
    public Optional<Rest> rest(String namespace) {
        if (!exists()) {
            return Optional.empty();
        }
        try (InputStream in =
                new GZIPInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(encoded)))) {
            Tree tree = Json.readTree(in.readNBytes(MAX_BYTES));
            List<List<Prerequisite>> waits = Field.root(tree).child("waits").items().stream()
                    .map(all -> all.items().stream()
                            .map(one -> new Prerequisite(
                                    Prerequisite.Type.valueOf(one.child("type").string()),
                                    one.child("subject").string()))
                            .toList())
                    .toList();
            return Optional.of(new Rest(Goal.fromTree(tree, namespace), waits))
                    .filter(rest -> rest.goal().id().equals(id));
        } catch (IOException | IllegalArgumentException | MalformedJsonException e) {
            return Optional.empty();
        }
    }

    /** Tells whether one of the changes has become safe. */
    public boolean mayContinueIn(ClusterSnapshot snapshot) {
        return rest(snapshot.namespace()).stream()
                .flatMap(rest -> rest.waits().stream())
                .anyMatch(prerequisites -> Prerequisite.allHold(prerequisites, snapshot));
    }

    /** Tells whether one of the changes updates or deletes a group. */
    public boolean changes(Group group) {
        return stepFor(group).isPresent();
    }

    /** Tells whether one of the changes deletes a Machine. */
    public boolean deletes(CapiObject machine) {
        return steps.contains("delete " + machine.kind() + " " + machine.name());
    }

    /** Tells whether one of the changes gives a group another Kubernetes version. */
    public boolean upgrades(Group group) {
        return stepFor(group)
                .filter(step -> step.contains(
                        group.owner().field(MachineField.VERSION).path().toString()))
                .isPresent();
    }

    /** Finds a group's change in the readable lines, since release 0.1.0 stored nothing else. */
    private Optional<String> stepFor(Group group) {
        String object = " " + group.owner().kind() + " " + group.owner().name() + ":";
        return steps.stream().filter(step -> (step + ":").contains(object)).findFirst();
    }
}
