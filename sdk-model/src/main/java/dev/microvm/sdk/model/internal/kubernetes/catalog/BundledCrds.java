package dev.microvm.sdk.model.internal.kubernetes.catalog;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The CustomResourceDefinitions inside the jar. Each set is read once, so the same trees come back every time. */
public final class BundledCrds {
    private static final Map<String, List<Tree>> LOADED = new ConcurrentHashMap<>();

    private BundledCrds() {}

    /** Returns the provider's three CRDs as this release has them. */
    public static List<Tree> provider(ProviderRelease release) {
        return load(release.value(), "v1alpha1");
    }

    /** Returns Cluster API's nine CRDs, each serving only this version. */
    public static List<Tree> clusterApi(ClusterApiVersion version) {
        return load(version.value(), version.value());
    }

    private static List<Tree> load(String edition, String version) {
        return LOADED.computeIfAbsent(
                edition,
                unused -> GeneratedKinds.names().stream()
                        .filter(name -> name.apiVersion().endsWith("/" + version))
                        .map(name -> read(edition + "/" + name.plural() + ".json"))
                        .toList());
    }

    private static Tree read(String name) {
        try (InputStream in = BundledCrds.class.getResourceAsStream(name)) {
            return Json.readTree(
                    requireNonNull(in, () -> "The jar lacks " + name).readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
