package dev.microvm.sdk.model.validation;

import dev.microvm.sdk.model.ClusterApiVersion;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Merges the findings of a blueprint for two versions of Cluster API. */
final class VersionFindings {
    private VersionFindings() {}

    /**
     * Merges the two lists. Findings that only the newer version has become warnings, since the blueprint may not be
     * used with that version yet.
     */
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

    /**
     * Identifies a finding across versions. It omits the message and the object's name, since the wording and a
     * template's hash may differ for the same mistake.
     */
    private static List<Object> identity(Finding finding) {
        return List.of(finding.file(), finding.document(), finding.kind(), finding.rule(), finding.field());
    }

    private static Finding only(Finding finding, ClusterApiVersion version) {
        return finding.withMessage(finding.message() + " (only with Cluster API " + version + ")");
    }
}
