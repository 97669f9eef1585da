package dev.microvm.sdk.client.internal.converge;

import dev.microvm.sdk.client.internal.snapshot.ClusterSite;
import dev.microvm.sdk.client.internal.snapshot.ClusterSnapshot;
import dev.microvm.sdk.client.internal.snapshot.Group;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.Violation;
import dev.microvm.sdk.model.internal.capi.CapiObject;
import dev.microvm.sdk.model.internal.capi.Kind;
import dev.microvm.sdk.model.internal.capi.KubernetesVersion;
import dev.microvm.sdk.model.internal.node.NodeMachine;
import dev.microvm.sdk.model.internal.tree.Tree;
import java.util.List;
import java.util.Optional;

/** The rules for changing Kubernetes versions: what is refused, and what must wait its turn. */
final class Sequence {
    static final List<String> ROOT_IMAGE = List.of("spec", "template", "spec", "rootVolume", "image");

    private final ClusterSite site;
    private final ClusterSnapshot snapshot;
    private final List<Tree> wanted;

    Sequence(ClusterSite site, ClusterSnapshot snapshot, List<Tree> wanted) {
        this.site = site;
        this.snapshot = snapshot;
        this.wanted = wanted;
    }

    /** Throws if an object's new version can never work, and returns a warning if it may not. */
    Optional<String> check(CapiObject before, CapiObject after) {
        Optional<KubernetesVersion> from = KubernetesVersion.parse(before.version());
        Optional<KubernetesVersion> to = KubernetesVersion.parse(after.version());
        if (!(after.is(Kind.CONTROL_PLANE) || after.is(Kind.DEPLOYMENT))
                || from.isEmpty()
                || to.isEmpty()
                || from.equals(to)) {
            return Optional.empty();
        }
        if (to.get().compareTo(from.get()) < 0) {
            throw refusal(before, after, "downgrade", "Kubernetes cannot be downgraded");
        }
        if (after.is(Kind.CONTROL_PLANE) && to.get().minorsAhead(from.get()) > 1) {
            String next = "v" + from.get().major() + "." + (from.get().minor() + 1);
            throw refusal(before, after, "skipped-minor", "go to " + next + " first, one minor version at a time");
        }
        Tree template = wantedTemplate(after.infrastructureName());
        String image = imageOf(template);
        if (image.isEmpty() || !image.equals(imageOf(storedTemplate(before.infrastructureName())))) {
            return Optional.empty();
        }
        String why = "the version installs nothing, and the root image is still " + image;
        NodeMachine machine = NodeMachine.of(template);
        if (machine.imageVersionOtherThan(to.get()).isPresent()) {
            throw refusal(before, after, "unchanged-image", why);
        }
        // A tag that names no version may have been moved to a new image.
        return machine.imageVersion().isPresent()
                ? Optional.empty()
                : Optional.of(after + " goes to " + after.version() + ", but " + why);
    }

    /** Tells whether a write must wait for machines to be replaced or removed first. */
    boolean mustWait(Optional<CapiObject> before, CapiObject after) {
        if (after.is(Kind.DEPLOYMENT) && before.filter(CapiObject::isDeleting).isPresent()) {
            return true;
        }
        Optional<Group> controlPlane =
                snapshot.controlPlane().filter(group -> !group.members().isEmpty());
        if (controlPlane.isEmpty() || before.map(CapiObject::version).equals(Optional.of(after.version()))) {
            return false;
        }
        Group leaders = controlPlane.get();
        if (after.is(Kind.CONTROL_PLANE)) {
            // An earlier upgrade may still be under way, and no machine may fall two minor versions behind.
            return leaders.members().stream()
                    .anyMatch(member -> minorsBetween(member.machine().version(), after.version()) > 1);
        }
        if (!after.is(Kind.DEPLOYMENT)) {
            return false;
        }
        String target = Stage.first(Kind.CONTROL_PLANE, wanted)
                .map(CapiObject::version)
                .orElse(leaders.owner().version());
        boolean there = leaders.owner().version().equals(target)
                && leaders.members().stream()
                        .allMatch(member -> member.machine().version().equals(target));
        // A new pool has no machines to lose, so it need not also wait for the control plane to be whole.
        return !there || (before.isPresent() && !leaders.isSettled());
    }

    private static long minorsBetween(String older, String newer) {
        return KubernetesVersion.parse(newer)
                .flatMap(to -> KubernetesVersion.parse(older).map(to::minorsAhead))
                .orElse(0L);
    }

    private Tree storedTemplate(String name) {
        return site.find(Kind.MICROVM_TEMPLATE, name).map(CapiObject::tree).orElse(Tree.EMPTY);
    }

    private Tree wantedTemplate(String name) {
        return wanted.stream()
                .filter(object -> Stage.is(Kind.MICROVM_TEMPLATE, object)
                        && object.string("metadata", "name").equals(name))
                .findFirst()
                .orElseGet(() -> storedTemplate(name));
    }

    static String imageOf(Tree template) {
        return template.string(ROOT_IMAGE.toArray(String[]::new));
    }

    private static InvalidException refusal(CapiObject before, CapiObject after, String code, String why) {
        String field = after.is(Kind.CONTROL_PLANE) ? "spec.version" : "spec.template.spec.version";
        return new InvalidException(
                "Cannot take " + after + " from " + before.version() + " to " + after.version() + ": " + why,
                List.of(Violation.of(field, code, why)));
    }
}
