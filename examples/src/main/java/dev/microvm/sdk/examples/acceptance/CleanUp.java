package dev.microvm.sdk.examples.acceptance;

import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.resource.Discovery;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.flintlock.FleetResult;
import dev.microvm.sdk.flintlock.Microvm;
import dev.microvm.sdk.model.ResourceType;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.MicrovmException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Deletes all that a run made, and then asks the server and the hosts what is left. */
record CleanUp(Testbed bed) {
    void run() {
        Duration timeout = bed.settings().timeout();
        List<ClusterHandle> clusters = bed.createdClusters();
        clusters.forEach(cluster -> attempt(cluster::delete));
        for (ClusterHandle cluster : clusters) {
            attempt(() -> {
                cluster.releaseMachinesWithoutMicrovm();
                cluster.awaitDeleted(timeout);
            });
        }
        bed.fleet()
                .list(bed.namespace())
                .results()
                .forEach((host, microvms) -> microvms.forEach(
                        microvm -> attempt(() -> bed.fleet().client(host).deleteAndWait(microvm.uid(), timeout))));

        // Without the Secrets in the namespace, the provider could never finish a deletion that is still under way.
        Resources<Unstructured> namespaces = bed.client().resources(ResourceTypes.NAMESPACE);
        if (bed.objects("Machine").list().isEmpty()) {
            attempt(() -> {
                namespaces.delete(bed.namespace());
                namespaces.awaitDeleted(bed.namespace(), timeout);
            });
        }
        List<String> left = new ArrayList<>(leftOf(""));
        namespaces.find(bed.namespace()).ifPresent(found -> left.add("Namespace " + found.name()));
        if (!left.isEmpty()) {
            throw new Scenario.Failed("Left behind: " + String.join(", ", left));
        }
        bed.log("The namespace is gone, and none of the hosts has a microVM in it");
    }

    /**
     * Returns the run's objects and microVMs whose names begin with a prefix, and each host that could not be listed.
     */
    List<String> leftOf(String prefix) {
        List<String> left = new ArrayList<>();
        types().flatMap(type -> bed.client().resources(type).inNamespace(bed.namespace()).list().stream())
                .filter(object -> (object.name() + "-").startsWith(prefix))
                .forEach(object -> left.add(object.kind() + " " + object.name()));
        FleetResult<List<Microvm>> hosts = bed.fleet().list(bed.namespace());
        hosts.results()
                .forEach((host, microvms) -> microvms.stream()
                        .filter(microvm -> microvm.spec().id().startsWith(prefix))
                        .forEach(microvm -> left.add("microVM " + microvm.uid() + " on " + host)));
        hosts.failures()
                .forEach((host, failure) -> left.add("whatever " + host + " has (" + failure.getMessage() + ")"));
        return left;
    }

    private Stream<ResourceType<Unstructured>> types() {
        Discovery discovery = bed.client().discovery();
        Stream<ResourceType<Unstructured>> ofClusterApi = discovery.groups().stream()
                .filter(group -> group.endsWith("cluster.x-k8s.io"))
                .flatMap(group ->
                        discovery.types(group + "/" + discovery.versions(group).get(0)).stream())
                .filter(ResourceType::namespaced);
        return Stream.concat(Stream.of(ResourceTypes.SECRET, ResourceTypes.CONFIG_MAP), ofClusterApi);
    }

    /**
     * Runs a step and only logs its failure, so that the other deletions go ahead. The final check for leftovers
     * decides the result.
     */
    private void attempt(Runnable step) {
        try {
            step.run();
        } catch (MicrovmException e) {
            bed.log(e.toString());
        }
    }
}
