package dev.microvm.sdk.model.validation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.MergePatch;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.catalog.Kinds;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/**
 * Compares the validator's first three layers with the recorded verdicts of real webhooks. It takes one recording,
 * prints every difference, and fails if there is one.
 */
public final class RecordedAdmission {
    private static final Set<Layer> LAYERS = Set.of(Layer.SYNTAX, Layer.SCHEMA, Layer.ADMISSION);
    private static final Pattern GATE = Pattern.compile("feature (gate|flag)");

    private final Validator validator = Validator.create();
    private final Tree bases;

    private RecordedAdmission(Tree bases) {
        this.bases = bases;
    }

    public static void main(String[] args) throws IOException {
        List<Tree> lines;
        try (InputStream in = new GZIPInputStream(Files.newInputStream(Path.of(args[0])))) {
            lines = new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .map(line -> Json.readTree(line.getBytes(UTF_8)))
                    .toList();
        }
        RecordedAdmission replay = new RecordedAdmission(lines.get(0).tree("bases"));
        int cases = lines.size() - 1;
        int agreed = 0;
        for (int i = 1; i <= cases; i++) {
            Optional<String> difference = replay.difference(lines.get(i));
            if (difference.isPresent()) {
                System.out.printf("line %d: %s: %s%n", i + 1, lines.get(i).string("kind"), difference.get());
            } else {
                agreed++;
            }
        }
        System.out.printf("the validator agrees on %d of %d%n", agreed, cases);
        System.exit(agreed == cases && cases > 0 ? 0 : 1);
    }

    private Optional<String> difference(Tree recorded) {
        List<Finding> findings = judge(recorded).findings().stream()
                .filter(finding -> LAYERS.contains(finding.layer()))
                .toList();
        List<Finding> errors = findings.stream()
                .filter(finding -> finding.severity().equals(Severity.ERROR))
                .toList();
        String message = recorded.string("message");
        // A message with several causes has them in brackets.
        boolean onlyGated = GATE.matcher(message).find() && !message.contains("is invalid: [");
        if (recorded.integer("status").orElseThrow() < 300 || onlyGated) {
            if (!errors.isEmpty()) {
                return Optional.of("wrongly refused: " + errors);
            }
            return warnsOfGate(findings) == onlyGated
                    ? Optional.empty()
                    : Optional.of("wrong about a feature gate: " + findings);
        }
        boolean refused = !errors.isEmpty() || (GATE.matcher(message).find() && warnsOfGate(findings));
        return refused ? Optional.empty() : Optional.of("wrongly accepted: " + message);
    }

    private static boolean warnsOfGate(List<Finding> findings) {
        return findings.stream().anyMatch(finding -> finding.rule().equals("feature-gate"));
    }

    private Report judge(Tree recorded) {
        Tree base = bases.tree(recorded.string("kind"));
        Tree object =
                recorded.containsKey("object") ? recorded.tree("object") : MergePatch.apply(base, recorded.tree("new"));
        if (!recorded.containsKey("old")) {
            return validator.validate(Kinds.read(object));
        }
        // An update was recorded with one name for both objects.
        Tree name = Tree.of("metadata", Tree.of("name", "updated"));
        return validator.validateUpdate(
                Kinds.read(MergePatch.apply(MergePatch.apply(base, recorded.tree("old")), name)),
                Kinds.read(MergePatch.apply(object, name)));
    }
}
