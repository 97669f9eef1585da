package dev.microvm.sdk.testing.internal.apiserver.fields;

import dev.microvm.sdk.model.internal.kubernetes.meta.GoText;

/**
 * Who wrote, and how.
 *
 * @param applies whether by server-side apply
 * @param apiVersion the version in which the manager wrote
 */
public record Manager(String name, boolean applies, String apiVersion, String subresource) {
    /** An applier has one entry whatever the version, and an updater one for each. */
    boolean isSameAs(Manager other) {
        return name.equals(other.name)
                && applies == other.applies
                && subresource.equals(other.subresource)
                && (applies || apiVersion.equals(other.apiVersion));
    }

    /** Names the manager as a conflict does. */
    String describe() {
        return GoText.quote(name)
                + (subresource.isEmpty() ? "" : " with subresource " + GoText.quote(subresource))
                + (applies ? "" : " using " + apiVersion);
    }
}
