package dev.microvm.sdk.model.internal.admission;

import dev.microvm.sdk.model.internal.capi.Kind;
import dev.microvm.sdk.model.internal.capi.Layout;
import dev.microvm.sdk.model.internal.meta.Field;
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

    /** Tells whether this is an update that gives the field another value. */
    boolean changes(String keys) {
        return old.isPresent() && !Objects.equals(at(keys).value(), old.at(keys).value());
    }
}
