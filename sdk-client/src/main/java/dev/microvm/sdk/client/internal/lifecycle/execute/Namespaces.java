package dev.microvm.sdk.client.internal.lifecycle.execute;

import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSite;
import dev.microvm.sdk.client.internal.lifecycle.state.ObjectKey;
import dev.microvm.sdk.client.internal.lifecycle.state.Ownership;
import dev.microvm.sdk.client.internal.lifecycle.state.StateReader;
import dev.microvm.sdk.client.resource.DeleteOptions;
import dev.microvm.sdk.client.resource.Discovery;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.ConflictException;
import dev.microvm.sdk.model.error.ForbiddenException;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.error.UnavailableException;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Removes a namespace that apply made, once nothing would be lost with it. */
public final class Namespaces {
    /** The objects that Kubernetes itself creates in every namespace. */
    private static final Set<String> DEFAULT_OBJECTS = Set.of("ConfigMap/kube-root-ca.crt", "ServiceAccount/default");

    private Namespaces() {}

    /**
     * Deletes the namespace if apply created it and it is empty, and returns it if it is still terminating. A namespace
     * whose content cannot be listed is kept.
     */
    public static Optional<CapiObject> removeIfVacant(ClusterSite site, String name) {
        StateReader reader = new StateReader(site);
        ObjectKey key = StateReader.namespaceKey(name);
        try {
            Optional<CapiObject> found =
                    reader.find(key).filter(namespace -> namespace.labels().containsKey(Ownership.MADE_NAMESPACE));
            if (found.isEmpty() || found.get().isDeleting()) {
                return found;
            }
            if (!isVacant(site, name)) {
                return Optional.empty();
            }
            // An apply that creates a cluster here updates the namespace first, which fails this precondition.
            site.api()
                    .resources(ResourceTypes.NAMESPACE)
                    .delete(
                            name,
                            DeleteOptions.builder()
                                    .resourceVersion(found.get().resourceVersion())
                                    .build());
            return reader.find(key);
        } catch (ForbiddenException | ConflictException e) {
            return Optional.empty();
        }
    }

    private static boolean isVacant(ClusterSite site, String namespace) {
        Discovery discovery = site.api().discovery();
        List<String> needed = List.of(Kind.CLUSTER.group(), "");
        for (String group : Stream.concat(needed.stream(), discovery.groups().stream())
                .distinct()
                .toList()) {
            try {
                if (!holdsNothingOf(group, site, namespace)) {
                    return false;
                }
            } catch (UnavailableException e) {
                // If the core API still answers, only this API is broken, as with a dead metrics-server.
                site.api().resources(ResourceTypes.NAMESPACE).get(namespace);
                if (needed.contains(group)) {
                    throw e;
                }
                site.api()
                        .warnings()
                        .accept("The namespace " + namespace + " stays, since the API " + group
                                + " cannot say whether it has objects there: " + e.getMessage());
                return false;
            }
        }
        return true;
    }

    private static boolean holdsNothingOf(String group, ClusterSite site, String namespace) {
        Discovery discovery = site.api().discovery();
        Set<String> seen = new HashSet<>(Set.of("Event"));
        return discovery.versions(group).stream()
                .flatMap(version -> discovery.types(group.isEmpty() ? version : group + "/" + version).stream())
                .filter(type -> type.namespaced() && seen.add(type.kind()))
                .allMatch(type -> holdsNothing(
                        site.api().resources(type).inNamespace(namespace).withWarningListener(deprecation -> {})));
    }

    /**
     * Tells whether the namespace has no objects of a kind. Objects with an owner are ignored: either the owner is here
     * too, or the garbage collector is about to delete them.
     */
    private static boolean holdsNothing(Resources<Unstructured> resources) {
        try {
            return StateReader.list(resources).stream()
                    .allMatch(object -> !object.ownerReferences().isEmpty()
                            || DEFAULT_OBJECTS.contains(object.kind() + "/" + object.name()));
        } catch (MicrovmException e) {
            // Some kinds, such as Binding, can be created but not listed.
            if (e.reason().equals(Reason.UNSUPPORTED)) {
                return true;
            }
            throw e;
        }
    }
}
