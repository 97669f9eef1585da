package dev.microvm.sdk.benchmarks;

import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import dev.microvm.sdk.model.manifest.Manifests;
import dev.microvm.sdk.model.validation.Report;
import dev.microvm.sdk.model.validation.Repository;
import dev.microvm.sdk.model.validation.Validator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Prints the time to validate a number of files, after warming up. Each folder has ten: one for each object of a cluster,
 * and the rest of other kinds. Every cluster has the same name, which is the hardest case for sorting them into sets.
 */
final class BigRepository {
    private static final int FILES_IN_FOLDER = 10;

    private BigRepository() {}

    public static void main(String[] args) throws IOException {
        Validator validator = Validator.create();
        Path root = Files.createTempDirectory("repository");
        try {
            Repository small = write(root.resolve("small"), 1);
            Deadline warm = Deadline.after(Duration.ofMillis(FreshJvm.scaled(20_000)));
            while (!warm.hasPassed()) {
                validator.validate(small);
            }
            int folders = FreshJvm.scaled(Integer.parseInt(args[0]) / FILES_IN_FOLDER);
            Repository large = write(root.resolve("large"), folders);
            long start = System.nanoTime();
            Report report = validator.validate(large);
            long elapsed = System.nanoTime() - start;
            Checks.same(
                    (long) folders,
                    report.warnings().stream()
                            .filter(finding -> finding.rule().equals("no-cni"))
                            .count());
            System.out.println(elapsed);
        } finally {
            try (Stream<Path> paths = Files.walk(root)) {
                for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(path);
                }
            }
        }
    }

    private static Repository write(Path root, int folders) throws IOException {
        List<String> texts = BigCluster.blueprint(5).render(ClusterApiVersion.V1BETA2).resources().stream()
                .map(object -> Manifests.of(object).toYaml())
                .toList();
        for (int i = 0; i < folders; i++) {
            Path folder = Files.createDirectories(root.resolve("site-" + i));
            for (int file = 0; file < FILES_IN_FOLDER; file++) {
                Files.writeString(
                        folder.resolve(file + ".yaml"),
                        file < texts.size()
                                ? texts.get(file)
                                : "{apiVersion: apps/v1, kind: Deployment, metadata: {name: d" + file + "}}");
            }
        }
        return Repository.of(root).recursive();
    }
}
