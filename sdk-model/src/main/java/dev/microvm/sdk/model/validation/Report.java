package dev.microvm.sdk.model.validation;

import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.Violation;
import dev.microvm.sdk.model.internal.support.text.Summaries;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Everything that a {@link Validator} found, in the order of the documents and their lines. */
public final class Report {
    private final List<Finding> findings;
    private final Map<String, String> skipped;

    private Report(List<Finding> findings, Map<String, String> skipped) {
        this.findings = List.copyOf(findings);
        this.skipped = Collections.unmodifiableMap(new TreeMap<>(skipped));
    }

    /** Returns a report with these findings, for example to test code that reads reports. */
    public static Report of(List<Finding> findings) {
        return new Report(findings, Map.of());
    }

    Report withSkipped(Map<String, String> reasonsByPath) {
        return new Report(findings, reasonsByPath);
    }

    /**
     * Returns the files and folders of a {@link Repository} that were not checked, in order, each with the reason:
     * {@code kustomization}, {@code kustomize patch}, {@code Helm template}, {@code SOPS file}, {@code template without values},
     * {@code not a manifest}, {@code excluded}, {@code hidden}, {@code linked folder} or {@code subfolder}. Later releases may add reasons.
     */
    public Map<String, String> skipped() {
        return skipped;
    }

    /** Returns the errors and the warnings. */
    public List<Finding> findings() {
        return findings;
    }

    /** Returns the findings that are certain to cause a failure. */
    public List<Finding> errors() {
        return having(Severity.ERROR);
    }

    /** Returns the findings that may cause a failure. */
    public List<Finding> warnings() {
        return having(Severity.WARNING);
    }

    /** Tells whether anything is certain to fail. */
    public boolean hasErrors() {
        return !errors().isEmpty();
    }

    /**
     * Throws if the report has an error. Warnings alone do not make it throw.
     *
     * @throws InvalidException with one violation for each error, whose code is the rule's id
     */
    public void throwIfErrors() {
        List<Finding> errors = errors();
        if (!errors.isEmpty()) {
            throw new InvalidException(
                    Summaries.of(
                            "Validation failed",
                            errors.stream().map(Finding::toString).toList()),
                    errors.stream()
                            .map(error -> Violation.of(error.field(), error.rule(), error.message()))
                            .toList());
        }
    }

    /**
     * Returns one JSON array of objects with the keys {@code file}, {@code line}, {@code document}, {@code kind},
     * {@code namespace}, {@code name}, {@code field}, {@code severity}, {@code layer}, {@code rule} and {@code message}.
     */
    public String toJson() {
        return ReportFormats.json(this);
    }

    /** Returns the workflow commands with which GitHub Actions annotates each finding's line, and then the counts. */
    public String toGithub() {
        return ReportFormats.github(this);
    }

    /**
     * Returns a SARIF 2.1.0 log, as code scanning tools read it. Its paths are relative if the file names in the
     * findings are relative.
     */
    public String toSarif() {
        return ReportFormats.sarif(this);
    }

    /** Returns a summary with the number of errors and warnings, and the number of skipped paths for each reason. */
    public String totals() {
        String found = findings.isEmpty()
                ? "No findings."
                : Summaries.count(errors().size(), "error") + ", "
                        + Summaries.count(warnings().size(), "warning") + ".";
        Map<String, Long> reasons = skipped.values().stream()
                .collect(Collectors.groupingBy(reason -> reason, TreeMap::new, Collectors.counting()));
        return skipped.isEmpty()
                ? found
                : found + " Skipped " + Summaries.count(skipped.size(), "path") + ": " + Summaries.tally(reasons) + ".";
    }

    private List<Finding> having(Severity severity) {
        return findings.stream()
                .filter(finding -> finding.severity().equals(severity))
                .toList();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Report that && findings.equals(that.findings) && skipped.equals(that.skipped);
    }

    @Override
    public int hashCode() {
        return findings.hashCode();
    }

    /** Returns a line for each finding, and then the {@link #totals()}. */
    @Override
    public String toString() {
        return findings.stream().map(finding -> finding + "\n").collect(Collectors.joining("", "", totals()));
    }
}
