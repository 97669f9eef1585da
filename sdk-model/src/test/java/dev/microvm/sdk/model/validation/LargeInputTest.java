package dev.microvm.sdk.model.validation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.blueprint.BlueprintFiles;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.host.HostAccess;
import dev.microvm.sdk.model.manifest.Manifests;
import dev.microvm.sdk.model.manifest.Template;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Inputs that would cost a careless reader quadratic time or memory. This module's tests run in 256 MB. */
class LargeInputTest {
    private static final Validator VALIDATOR = Validator.create();
    private static final String MAP = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: %s\n";
    private static final String BLUEPRINT = """
            apiVersion: microvm.dev/v1
            kind: ClusterBlueprint
            name: lab
            kubernetesVersion: v1.33.4
            controlPlaneEndpoint: 192.0.2.25
            hosts: [{endpoint: "a.example:9090"}]
            machine: {rootImage: "registry.example/node:1.33.4", kernelImage: "registry.example/kernel:6.1"}
            workerPools:
            """;

    private static String lines(int count, String format) {
        return IntStream.range(0, count).mapToObj(format::formatted).collect(Collectors.joining("\n", "", "\n"));
    }

    private static Arguments row(String name, Supplier<Manifests> input, String... errors) {
        return argumentSet(name, input, Set.of(errors));
    }

    private static Manifests rendered(String expression, String value) {
        return Template.parse(MAP.formatted("a") + "data:\n  a: \"" + expression + "\"\n")
                .render(Map.of("A", value));
    }

    static Stream<Arguments> inputs() {
        return Stream.of(
                row("1,000 pools", () -> Manifests.parse(BLUEPRINT + lines(1_000, "- {name: p%d, replicas: 0}"))),
                row(
                        "19,000 pools",
                        () -> Manifests.parse(BLUEPRINT + lines(19_000, "- {name: p%d, replicas: 0}")),
                        "too-large"),
                row(
                        "a long name and many unknown fields",
                        () -> Manifests.parse(MAP.formatted("a".repeat(300_000)) + lines(1_000, "f%d: 1")),
                        "unknown-field",
                        "invalid-value"),
                row(
                        "a value of line ends",
                        () -> Template.parse(MAP.formatted("a") + "${A}").render(Map.of("A", "\n".repeat(15_000_000)))),
                row("a glob on a long value", () -> rendered("${A##*/}", "a".repeat(30_000))),
                row(
                        "one long replacement",
                        () -> rendered("${A//X/" + "b".repeat(1_000) + "}", "a".repeat(30_000) + "X")),
                row(
                        "many operators on a long value",
                        () -> rendered("${A##*}".repeat(10_000), "a".repeat(1_000_000)),
                        "too-large"),
                row(
                        "long lines",
                        () -> Manifests.parse(MAP.formatted("a") + lines(7, "f%d: " + "a".repeat(2_000_000))),
                        "unknown-field"),
                row("2,000 hosts with an authority each", () -> {
                    ClusterBlueprint.Builder blueprint =
                            BlueprintFiles.read(Manifests.parse(BLUEPRINT + " []")).toBuilder()
                                    .hosts(List.of());
                    IntStream.range(0, 2_000)
                            .forEach(i -> blueprint.addHost(HostAccess.builder()
                                    .endpoint("h" + i + ".example:9090")
                                    .caCertificate(i + "x".repeat(500))
                                    .clientCertificate("c")
                                    .clientKey("k")
                                    .build()));
                    return Manifests.of(
                            List.of(Unstructured.fromTree(blueprint.build().toTree())));
                }),
                row(
                        "many clusters",
                        () -> Manifests.parse(IntStream.range(0, 500)
                                .mapToObj(i -> Lab.TEXT
                                        .replaceAll("\\b(lab|mesh)\\b", "$1" + i)
                                        .replace("192.0.2.25", "192.0." + i / 250 + "." + (1 + i % 250)))
                                .collect(Collectors.joining("---\n")))));
    }

    @ParameterizedTest
    @MethodSource("inputs")
    void givesAShortAnswer(Supplier<Manifests> input, Set<String> errors) {
        Report report = VALIDATOR.validate(input.get());

        assertThat(report.errors().stream().map(Finding::rule).distinct()).containsExactlyInAnyOrderElementsOf(errors);
        assertThat(report.findings())
                .allSatisfy(finding -> assertThat(finding.toString().length()).isLessThan(10_000));
    }
}
