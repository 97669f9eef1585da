package dev.microvm.sdk.testing.internal.apiserver.kinds;

import dev.microvm.sdk.testing.internal.apiserver.wire.GroupName;
import java.util.List;

/** Everything that a kind is called, in one version. */
public record KindNames(
        String group,
        String version,
        String kind,
        String listKind,
        String plural,
        String singular,
        List<String> shortNames,
        List<String> categories) {
    public String apiVersion() {
        return group.isEmpty() ? version : group + "/" + version;
    }

    public GroupName resource() {
        return new GroupName(group, plural);
    }

    public GroupName groupKind() {
        return new GroupName(group, kind);
    }
}
