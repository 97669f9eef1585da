package dev.microvm.sdk.model.internal.kubernetes.catalog;

import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.yaml.snakeyaml.Yaml;

/**
 * Compares the bundled CRDs with upstream's. It takes a directory with one folder for each upstream release, prints
 * every difference, and fails if there is one.
 */
public final class UpstreamComparison {
    /** Keywords that the bundled schemas word differently or leave out on purpose. */
    private static final Set<String> NOT_COMPARED = Set.of("description", "x-kubernetes-validations");

    private final List<String> differences = new ArrayList<>();
    private int fields;

    private UpstreamComparison() {}

    public static void main(String[] args) throws IOException {
        Path upstream = Path.of(args[0]);
        UpstreamComparison comparison = new UpstreamComparison();
        comparison.compareAll(BundledCrds.provider(ProviderRelease.V0_4_0), upstream.resolve("capmvm-v0.4.0"));
        comparison.compareAll(BundledCrds.provider(ProviderRelease.V0_10_1), upstream.resolve("capmvm-v0.10.1"));
        comparison.compareAll(BundledCrds.clusterApi(ClusterApiVersion.V1BETA1), upstream.resolve("capi-v1.10.5"));
        comparison.compareAll(BundledCrds.clusterApi(ClusterApiVersion.V1BETA2), upstream.resolve("capi-v1.14.0"));
        comparison.differences.forEach(System.out::println);
        System.out.printf("%d fields compared, %d differences%n", comparison.fields, comparison.differences.size());
        System.exit(comparison.differences.isEmpty() ? 0 : 1);
    }

    private void compareAll(List<Tree> crds, Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            same(folder + " kinds", (long) crds.size(), files.count());
        }
        for (Tree ours : crds) {
            String plural = ours.string("spec", "names", "plural");
            Tree theirs = Tree.from(new Yaml().load(Files.readString(folder.resolve(plural + ".yaml"))));
            String place = folder.getFileName() + "/" + plural;
            for (String key : List.of("group", "names", "scope")) {
                same(place + " " + key, ours.at("spec", key), theirs.at("spec", key));
            }
            Tree version = ours.trees("spec", "versions").get(0);
            Tree theirVersion = theirs.trees("spec", "versions").stream()
                    .filter(each -> each.string("name").equals(version.string("name")))
                    .findFirst()
                    .orElseThrow();
            same(place + " subresources", version.tree("subresources"), theirVersion.tree("subresources"));
            same(place + " columns", columns(version), columns(theirVersion));
            compare(
                    place + " ",
                    version.tree("schema", "openAPIV3Schema"),
                    theirVersion.tree("schema", "openAPIV3Schema"));
        }
    }

    private void compare(String place, Tree ours, Tree theirs) {
        fields++;
        Set<String> keywords = new TreeSet<>(ours.keySet());
        keywords.addAll(theirs.keySet());
        keywords.removeAll(NOT_COMPARED);
        for (String keyword : keywords) {
            switch (keyword) {
                case "items", "additionalProperties" -> compare(place + "[]", ours.tree(keyword), theirs.tree(keyword));
                case "properties" -> {
                    same(
                            place + " fields",
                            ours.tree(keyword).keySet(),
                            theirs.tree(keyword).keySet());
                    for (String name : ours.tree(keyword).keySet()) {
                        compare(place + "." + name, ours.tree(keyword, name), theirs.tree(keyword, name));
                    }
                }
                default -> same(place + " " + keyword, ours.get(keyword), theirs.get(keyword));
            }
        }
    }

    private static List<Tree> columns(Tree version) {
        return version.trees("additionalPrinterColumns").stream()
                .map(column -> column.without("description"))
                .toList();
    }

    private void same(String place, Object ours, Object theirs) {
        if (!Objects.equals(ours, theirs)) {
            differences.add(place + ": ours is " + ours + ", upstream's is " + theirs);
        }
    }
}
