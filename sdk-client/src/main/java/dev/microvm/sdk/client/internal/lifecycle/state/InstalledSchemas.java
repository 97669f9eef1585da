package dev.microvm.sdk.client.internal.lifecycle.state;

import dev.microvm.sdk.client.internal.rest.Api;
import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.ForbiddenException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.catalog.BundledCrds;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The provider's CRDs as a server has them. Every release serves the same API version, so only the fields tell which
 * release it is.
 */
public record InstalledSchemas(List<Unstructured> crds) {
    private static final List<Kind> KINDS = List.of(Kind.MICROVM_CLUSTER, Kind.MICROVM_TEMPLATE);

    /**
     * Reads the CRDs of the kinds that users write.
     *
     * @throws NotFoundException if one is missing
     * @throws ForbiddenException if the caller may not read CRDs
     */
    public static InstalledSchemas read(Api api) {
        List<Unstructured> crds = new ArrayList<>();
        for (Kind kind : KINDS) {
            String name = kind.type(Layout.V1BETA1).plural() + "." + kind.group();
            crds.add(api.resources(ResourceTypes.CUSTOM_RESOURCE_DEFINITION)
                    .find(name)
                    .orElseThrow(() ->
                            new NotFoundException("The microVM provider is not installed: there is no CRD " + name)));
        }
        return new InstalledSchemas(crds);
    }

    /** Returns the newest known release that has exactly these fields. */
    public Optional<ProviderRelease> release() {
        Set<String> installed =
                fieldsOf(crds.stream().map(crd -> Tree.from(crd.toTree())).toList());
        return ProviderRelease.known().stream()
                .sorted(Comparator.reverseOrder())
                .filter(release -> fieldsOf(BundledCrds.provider(release)).equals(installed))
                .findFirst();
    }

    private static Set<String> fieldsOf(List<Tree> crds) {
        Set<String> fields = new HashSet<>();
        for (Tree crd : crds) {
            String kind = crd.string("spec", "names", "kind");
            if (Kind.named(kind).filter(KINDS::contains).isPresent()) {
                crd.trees("spec", "versions")
                        .forEach(version ->
                                collect(version.tree("schema", "openAPIV3Schema", "properties", "spec"), kind, fields));
            }
        }
        return fields;
    }

    private static void collect(Tree schema, String path, Set<String> fields) {
        Tree properties = schema.containsKey("items") ? schema.tree("items", "properties") : schema.tree("properties");
        for (String name : properties.keySet()) {
            fields.add(path + "." + name);
            collect(properties.tree(name), path + "." + name, fields);
        }
    }
}
