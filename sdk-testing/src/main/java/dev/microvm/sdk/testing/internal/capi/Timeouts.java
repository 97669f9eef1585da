package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.clusterapi.view.ApiField;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.clusterapi.view.MachineField;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The limits on the steps of a Machine's deletion. An owner passes them on in place, which replaces no machine. */
final class Timeouts {
    private Timeouts() {}

    /** Returns the limit on a Machine's drain, if it has one. */
    static Optional<Duration> ofDrain(CapiObject machine) {
        return machine.layout()
                .timeout(machine.field(MachineField.DRAIN_TIMEOUT))
                .filter(limit -> limit.toSeconds() > 0);
    }

    /** Returns a Machine or a MachineSet with the timeouts of its owner's template. */
    static CapiObject copy(CapiObject owner, CapiObject target) {
        Layout layout = owner.layout();
        CapiObject result = target;
        for (ApiField field : List.of(
                MachineField.DRAIN_TIMEOUT, MachineField.VOLUME_DETACH_TIMEOUT, MachineField.NODE_DELETION_TIMEOUT)) {
            // Keep the node deletion timeout if the owner has none, because a webhook would restore its default.
            boolean stays = field.equals(MachineField.NODE_DELETION_TIMEOUT) && !owner.has(field);
            if (!stays && !layout.timeout(owner.field(field)).equals(layout.timeout(result.field(field)))) {
                result =
                        owner.has(field) ? result.with(field, owner.field(field).value()) : result.without(field);
            }
        }
        return result.has(MachineField.DELETION)
                        && result.tree(MachineField.DELETION).isEmpty()
                ? result.without(MachineField.DELETION)
                : result;
    }
}
