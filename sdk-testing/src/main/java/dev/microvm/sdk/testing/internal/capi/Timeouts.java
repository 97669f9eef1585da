package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The limits on the steps of a Machine's deletion. An owner passes them on in place, which replaces no machine. */
record Timeouts(Layout layout) {
    private static final String DRAIN = "nodeDrainTimeout";
    private static final String NODE_DELETION = "nodeDeletionTimeout";

    /** Returns the part of a control plane that has its machines' timeouts where a Machine's spec has them. */
    Tree templateOf(CapiObject controlPlane) {
        Tree template = controlPlane.tree().tree("spec", "machineTemplate");
        return layout == Layout.V1BETA1 ? template : template.tree("spec");
    }

    /** Returns the limit on a Machine's drain, if it has one. */
    Optional<Duration> ofDrain(CapiObject machine) {
        return layout.timeout(field(machine.machineSpec(), DRAIN)).filter(limit -> limit.toSeconds() > 0);
    }

    /** Returns a Machine's spec with the timeouts of a template's. */
    Tree copy(Tree template, Tree spec) {
        Tree result = spec;
        for (String name : List.of(DRAIN, "nodeVolumeDetachTimeout", NODE_DELETION)) {
            Field wanted = field(template, name);
            Field present = field(result, name);
            // A webhook would put its default back in the place of a missing node deletion timeout.
            boolean stays = name.equals(NODE_DELETION) && !wanted.isPresent();
            if (!stays && !layout.timeout(wanted).equals(layout.timeout(present))) {
                result = wanted.isPresent() ? result.withAt(wanted.value(), path(name)) : result.without(path(name));
            }
        }
        return result.tree("deletion").isEmpty() ? result.without("deletion") : result;
    }

    private Field field(Tree spec, String name) {
        return Field.root(spec).at(String.join(".", path(name)));
    }

    private String[] path(String name) {
        return layout == Layout.V1BETA1 ? new String[] {name} : new String[] {"deletion", name + "Seconds"};
    }
}
