package dev.microvm.sdk.client.internal.converge;

import dev.microvm.sdk.client.internal.snapshot.ClusterSite;
import dev.microvm.sdk.client.resource.Discovery;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.ForbiddenException;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.internal.capi.Kind;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Removes a namespace that apply made, once nothing would be lost with it. */
final class Namespaces {
    /** What Kubernetes itself puts into every namespace. */
    private static final Set<String> FURNITURE = Set.of("ConfigMap/kube-root-ca.crt", "ServiceAccount/default");

    private Namespaces() {}

    /** Returns the namespace if it is now on its way out. One that the caller may not look through stays. */
    static Optional<Sweep.Found> removeIfVacant(ClusterSite site, String name) {
        Resources<Unstructured> namespaces = site.api().resources(ResourceTypes.NAMESPACE);
        try {
            Optional<Sweep.Found> found = namespaces
                    .find(name)
                    .filter(namespace -> namespace.labels().containsKey(Marks.MADE_NAMESPACE))
                    .map(namespace -> new Sweep.Found(namespaces, namespace));
            if (found.isEmpty() || found.get().isDeleting()) {
                return found;
            }
            if (!isVacant(site, name)) {
                return Optional.empty();
            }
            Sweep.deleteExactly(namespaces, found.get().object());
            return namespaces.find(name).map(namespace -> new Sweep.Found(namespaces, namespace));
        } catch (ForbiddenException e) {
            return Optional.empty();
        }
    }

    private static boolean isVacant(ClusterSite site, String namespace) {
        Discovery discovery = site.api().discovery();
        Stream<String> groups = Stream.concat(Stream.of(Kind.CLUSTER.group(), ""), discovery.groups().stream())
                .distinct();
        return groups.allMatch(group -> {
            Set<String> seen = new HashSet<>(Set.of("Event"));
            return discovery.versions(group).stream()
                    .flatMap(version -> discovery.types(group.isEmpty() ? version : group + "/" + version).stream())
                    .filter(type -> type.namespaced() && seen.add(type.kind()))
                    .allMatch(type -> holdsNothing(
                            site.api().resources(type).inNamespace(namespace).withWarningListener(deprecation -> {})));
        });
    }

    /** Passes over objects with an owner: either that is here too, or the garbage collector is about to take them. */
    private static boolean holdsNothing(Resources<Unstructured> resources) {
        try {
            return Sweep.list(resources).stream()
                    .map(Sweep.Found::object)
                    .allMatch(object -> !object.metadata().ownerReferences().isEmpty()
                            || FURNITURE.contains(object.kind() + "/" + object.name()));
        } catch (MicrovmException e) {
            // Some kinds, such as Binding, are only ever created.
            if (e.reason().equals(Reason.UNSUPPORTED)) {
                return true;
            }
            throw e;
        }
    }
}
