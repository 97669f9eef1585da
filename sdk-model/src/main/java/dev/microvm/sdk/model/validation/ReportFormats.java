package dev.microvm.sdk.model.validation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.validation.RuleInfo;
import dev.microvm.sdk.model.internal.validation.Run;
import java.io.File;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Writes a report in machine-readable formats. */
final class ReportFormats {
    private static final Map<String, String> SUMMARIES =
            Run.RULES.stream().collect(Collectors.toMap(RuleInfo::id, RuleInfo::summary));

    private ReportFormats() {}

    static String json(Report report) {
        return Json.toPrettyText(report.findings().stream().map(Finding::toTree).toList()) + "\n";
    }

    static String github(Report report) {
        return report.findings().stream()
                .map(finding -> command(finding) + "\n")
                .collect(Collectors.joining("", "", report.totals() + "\n"));
    }

    private static String command(Finding finding) {
        String file = finding.file().isEmpty() ? "" : "file=" + property(pathOf(finding)) + ",";
        String line = file.isEmpty() || finding.line() == 0 ? "" : "line=" + finding.line() + ",";
        return "::" + finding.severity().value() + " " + file + line + "title=" + property(finding.rule()) + "::"
                + data(finding.withoutPlace());
    }

    private static String data(String text) {
        return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A");
    }

    private static String property(String text) {
        return data(text).replace(":", "%3A").replace(",", "%2C");
    }

    static String sarif(Report report) {
        List<Tree> rules = report.findings().stream()
                .map(Finding::rule)
                .distinct()
                .map(id -> Tree.of("id", id, "shortDescription", Tree.of("text", SUMMARIES.getOrDefault(id, id))))
                .toList();
        Tree invocation = Tree.of(
                "executionSuccessful",
                true,
                "toolExecutionNotifications",
                List.of(Tree.of("level", "note", "message", Tree.of("text", report.totals()))));
        Tree run = Tree.of(
                "tool", Tree.of("driver", Tree.of("name", "microvm-sdk", "rules", rules)),
                "invocations", List.of(invocation),
                "results", report.findings().stream().map(ReportFormats::result).toList());
        return Json.toPrettyText(Tree.of(
                        "$schema",
                        "https://json.schemastore.org/sarif-2.1.0.json",
                        "version",
                        "2.1.0",
                        "runs",
                        List.of(run)))
                + "\n";
    }

    private static Tree result(Finding finding) {
        Tree result = Tree.of(
                "ruleId",
                finding.rule(),
                "level",
                finding.severity().value(),
                "message",
                Tree.of("text", finding.withoutPlace()));
        if (finding.file().isEmpty()) {
            return result;
        }
        String path =
                URLEncoder.encode(pathOf(finding), UTF_8).replace("+", "%20").replace("%2F", "/");
        Tree place = Tree.of("artifactLocation", Tree.of("uri", path.startsWith("/") ? "file://" + path : path));
        return result.with(
                "locations",
                List.of(Tree.of(
                        "physicalLocation",
                        finding.line() == 0 ? place : place.with("region", Tree.of("startLine", finding.line())))));
    }

    /** Normalises the path, because GitHub finds a file only by its plain path from the repository's root. */
    private static String pathOf(Finding finding) {
        return finding.file().replace(File.separatorChar, '/').replaceFirst("^(\\./)+", "");
    }
}
