package dev.microvm.sdk.model.internal.clusterapi.admission;

import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.document.path.Field;
import java.util.List;
import java.util.Objects;

/**
 * An object under review.
 *
 * @param old the stored object in an update; absent in a create
 */
record Request(Kind kind, Layout layout, Field object, Field old) {
    boolean is(Layout version) {
        return layout == version;
    }

    Field at(String keys) {
        return object.at(keys);
    }

    /** Returns a field that v1beta2 has moved. */
    Field at(String v1beta1, String v1beta2) {
        return at(is(Layout.V1BETA1) ? v1beta1 : v1beta2);
    }

    Field annotation(String name) {
        return at("metadata.annotations").child(name);
    }

    /** Returns the references whose namespace a v1beta1 webhook fills in. */
    List<Field> references() {
        Field remediation = at("spec.remediationTemplate");
        return kind == Kind.HEALTH_CHECK && remediation.isPresent() ? List.of(remediation) : Layout.references(object);
    }

    GoRoundTrip.Result throughGo(Field document) {
        return GoRoundTrip.of(kind, layout, document.tree());
    }

    /** Tells whether this is an update that gives the field another value. */
    boolean changes(String keys) {
        return old.isPresent() && !Objects.equals(at(keys).value(), old.at(keys).value());
    }
}
