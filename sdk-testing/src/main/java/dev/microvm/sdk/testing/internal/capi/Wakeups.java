package dev.microvm.sdk.testing.internal.capi;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.StatusField;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.testing.internal.controller.Key;
import dev.microvm.sdk.testing.internal.controller.ObjectCache;
import dev.microvm.sdk.testing.internal.controller.WorkQueue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Queues the objects that must be reconciled after another object has changed. */
final class Wakeups {
    private static final List<Kind> PARENTS = List.of(
            Kind.CLUSTER,
            Kind.MICROVM_CLUSTER,
            Kind.CONTROL_PLANE,
            Kind.DEPLOYMENT,
            Kind.MACHINE_SET,
            Kind.HEALTH_CHECK);
    private static final List<Kind> PARTS_OF_A_MACHINE = List.of(Kind.MACHINE, Kind.CONFIG, Kind.MICROVM_MACHINE);

    private final ObjectCache store;
    private final WorkQueue queue;

    Wakeups(ObjectCache store, WorkQueue queue) {
        this.store = store;
        this.queue = queue;
    }

    void changed(@Nullable CapiObject before, @Nullable CapiObject after) {
        CapiObject object = requireNonNull(after == null ? before : after);
        Key key = Key.of(object);
        queue.add(key);
        for (Tree owner : object.tree().trees("metadata", "ownerReferences")) {
            Kind.named(owner.string("kind"))
                    .ifPresent(kind -> queue.add(new Key(kind, key.namespace(), owner.string("name"))));
        }
        boolean passedOn = before == null || after == null || !passedOn(before).equals(passedOn(after));
        switch (key.kind()) {
            case MACHINE -> {
                queue.add(new Key(Kind.CONFIG, key.namespace(), object.bootstrapName()));
                queue.add(new Key(Kind.MICROVM_MACHINE, key.namespace(), object.infrastructureName()));
                wake(Kind.HEALTH_CHECK, object);
                queue.add(Key.clusterOf(object));
            }
            case CLUSTER, CONTROL_PLANE, DEPLOYMENT -> {
                if (passedOn) {
                    clusterChanged(object);
                    inputChanged(key.namespace());
                }
            }
            case MICROVM_CLUSTER, MICROVM_TEMPLATE, CONFIG_TEMPLATE, CONFIG_MAP, SECRET -> {
                if (!object.tree().string("type").equals(Keys.GENERATED_SECRET_TYPE)) {
                    inputChanged(key.namespace());
                }
            }
            default -> {}
        }
    }

    /** Wakes every object of the cluster that {@code member} belongs to. */
    void clusterChanged(CapiObject member) {
        PARENTS.forEach(kind -> wake(kind, member));
        PARTS_OF_A_MACHINE.forEach(kind -> wake(kind, member));
        store.inNamespace(Kind.RESOURCE_SET, member.namespace()).forEach(set -> queue.add(Key.of(set)));
    }

    /** Wakes every object of every cluster. */
    void everythingChanged() {
        store.keys().stream().sorted().forEach(queue::add);
    }

    void microvmChanged(Key microvmMachine) {
        queue.add(microvmMachine);
        store.find(microvmMachine)
                .flatMap(found -> found.owner(Kind.MACHINE))
                .ifPresent(name -> queue.add(new Key(Kind.MACHINE, microvmMachine.namespace(), name)));
    }

    /** Something that users write has changed, and any object that waited for it may now go on. */
    private void inputChanged(String namespace) {
        queue.retryFailed();
        store.inNamespace(Kind.RESOURCE_SET, namespace).forEach(set -> queue.add(Key.of(set)));
    }

    private void wake(Kind kind, CapiObject member) {
        store.inCluster(kind, member).forEach(each -> queue.add(Key.of(each)));
    }

    /**
     * Returns the parts of an object that the others of its cluster act on. Its counters change with every machine,
     * and waking all machines for those would make the work grow with the square of their number.
     */
    private static List<Object> passedOn(CapiObject object) {
        return List.of(
                object.generation(),
                object.tree().tree("metadata", "labels"),
                object.annotation(DeploymentController.REVISION),
                object.isPaused(),
                object.isDeleting(),
                object.isTrue(StatusField.INFRASTRUCTURE_PROVISIONED),
                object.holds("ControlPlaneInitialized"),
                object.failureDomains(),
                object.string(StatusField.VERSION));
    }
}
