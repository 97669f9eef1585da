package dev.microvm.sdk.testing.internal.apiserver.verbs;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.Timestamps;
import dev.microvm.sdk.testing.internal.apiserver.admission.Admission;
import dev.microvm.sdk.testing.internal.apiserver.auth.Rbac;
import dev.microvm.sdk.testing.internal.apiserver.auth.Tokens;
import dev.microvm.sdk.testing.internal.apiserver.kinds.BuiltinKinds;
import dev.microvm.sdk.testing.internal.apiserver.kinds.Catalog;
import dev.microvm.sdk.testing.internal.apiserver.kinds.Kind;
import dev.microvm.sdk.testing.internal.apiserver.store.Key;
import dev.microvm.sdk.testing.internal.apiserver.store.Store;
import java.time.InstantSource;

/** The state of one server, on which the verbs act. */
public record Backend(
        Store store, Catalog catalog, Admission admission, Rbac rbac, Tokens tokens, InstantSource clock) {
    /** Returns the time as objects record it. */
    public String now() {
        return Timestamps.format(clock.instant());
    }

    /** Tells whether the CRD of a kind is being deleted. */
    public boolean isBeingUndefined(Kind kind) {
        Tree crd = store.get(Key.of(BuiltinKinds.CRD.shelf(), "", kind.shelf()));
        return crd != null && Metadata.isDeleting(crd);
    }
}
