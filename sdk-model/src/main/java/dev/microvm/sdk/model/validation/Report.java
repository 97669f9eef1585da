package dev.microvm.sdk.model.validation;

import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.Violation;
import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.text.Summaries;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Everything that a {@link Validator} found, in the order of the documents and their lines. */
public final class Report {
    private final List<Finding> findings;

    private Report(List<Finding> findings) {
        this.findings = List.copyOf(findings);
    }

    /** Returns a report with these findings, as a test of code that reads reports needs one. */
    public static Report of(List<Finding> findings) {
        return new Report(findings);
    }

    /** Returns the errors and the warnings. */
    public List<Finding> findings() {
        return findings;
    }

    /** Returns what is certain to fail. */
    public List<Finding> errors() {
        return having(Severity.ERROR);
    }

    /** Returns what may fail. */
    public List<Finding> warnings() {
        return having(Severity.WARNING);
    }

    /** Tells whether anything is certain to fail. */
    public boolean hasErrors() {
        return !errors().isEmpty();
    }

    /**
     * Does nothing if there are only warnings.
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
     * {@code name}, {@code field}, {@code severity}, {@code layer}, {@code rule} and {@code message}.
     */
    public String toJson() {
        return Json.toPrettyText(findings.stream().map(Report::toTree).toList()) + "\n";
    }

    private static Tree toTree(Finding finding) {
        return Tree.builder()
                .put("file", finding.file())
                .put("line", finding.line())
                .put("document", finding.document())
                .put("kind", finding.kind())
                .put("name", finding.name())
                .put("field", finding.field())
                .put("severity", finding.severity().value())
                .put("layer", finding.layer().value())
                .put("rule", finding.rule())
                .put("message", finding.message())
                .build();
    }

    private List<Finding> having(Severity severity) {
        return findings.stream()
                .filter(finding -> finding.severity().equals(severity))
                .toList();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Report that && findings.equals(that.findings);
    }

    @Override
    public int hashCode() {
        return findings.hashCode();
    }

    /** Returns a line for each finding, and then their count. */
    @Override
    public String toString() {
        String total = findings.isEmpty()
                ? "No findings."
                : Summaries.count(errors().size(), "error") + ", "
                        + Summaries.count(warnings().size(), "warning") + ".";
        return findings.stream().map(finding -> finding + "\n").collect(Collectors.joining("", "", total));
    }
}
