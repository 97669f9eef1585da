package dev.microvm.sdk.model.validation;

import dev.microvm.sdk.model.ClusterApiVersion;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Joins what was found in a blueprint for two versions of Cluster API. */
final class VersionFindings {
    private VersionFindings() {}

    /** The newer version's own findings are warnings, since a blueprint need not be ready for a server that it has yet to meet. */
    static List<Finding> merge(
            ClusterApiVersion older, List<Finding> ofOlder, ClusterApiVersion newer, List<Finding> ofNewer) {
        Set<List<Object>> inOlder =
                ofOlder.stream().map(VersionFindings::identity).collect(Collectors.toSet());
        Set<List<Object>> inNewer =
                ofNewer.stream().map(VersionFindings::identity).collect(Collectors.toSet());
        return Stream.concat(
                        ofOlder.stream()
                                .map(finding -> inNewer.contains(identity(finding)) ? finding : only(finding, older)),
                        ofNewer.stream()
                                .filter(finding -> !inOlder.contains(identity(finding)))
                                .map(finding -> only(finding, newer).withSeverity(Severity.WARNING)))
                .toList();
    }

    /** Messages and the hash in a template's name may differ for one mistake. */
    private static List<Object> identity(Finding finding) {
        return List.of(finding.file(), finding.document(), finding.kind(), finding.rule(), finding.field());
    }

    private static Finding only(Finding finding, ClusterApiVersion version) {
        return finding.withMessage(finding.message() + " (only with Cluster API " + version + ")");
    }
}
