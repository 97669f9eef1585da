package dev.microvm.sdk.testing.internal.apiserver.verbs;

import dev.microvm.sdk.model.internal.meta.Timestamps;
import dev.microvm.sdk.testing.internal.apiserver.admission.Admission;
import dev.microvm.sdk.testing.internal.apiserver.kinds.Catalog;
import dev.microvm.sdk.testing.internal.apiserver.store.Store;
import java.time.InstantSource;

/** The state of one server, on which the verbs act. */
public record Backend(Store store, Catalog catalog, Admission admission, InstantSource clock) {
    /** Returns the time as objects record it. */
    public String now() {
        return Timestamps.format(clock.instant());
    }
}
