package dev.microvm.sdk.client.internal.provider;

import dev.microvm.sdk.client.internal.rest.Api;
import dev.microvm.sdk.client.resource.Conditions;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.client.resource.WriteOptions;
import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.ResourceType;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Applies a components file, ordered so that each object comes after those that it needs. */
record Installation(Api api) {
    private static final String CERT_MANAGER = "cert-manager.io/";
    private static final WriteOptions FORCE = WriteOptions.builder().force(true).build();

    /** Webhooks come last, since nothing answers them until the Deployment runs. */
    private enum Stage {
        NAMESPACES,
        CERTIFICATES,
        CRDS,
        OTHERS,
        DEPLOYMENTS,
        WEBHOOKS
    }

    private record Part(Unstructured object, Resources<Unstructured> handle, Stage stage) {}

    void run(List<Resource> objects, Duration timeout) {
        if (objects.stream()
                .noneMatch(object ->
                        stage(object) == Stage.CRDS && object.name().endsWith("." + Kind.MICROVM_CLUSTER.group()))) {
            throw new InvalidException(
                    "This is not the microVM provider's components file: it has none of its CRDs", List.of());
        }
        List<Part> parts = objects.stream()
                .map(object ->
                        new Part(labelled(withoutPlaceholders(object)), api.resources(typeOf(object)), stage(object)))
                .sorted(Comparator.comparing(Part::stage))
                .toList();
        parts.forEach(part -> part.handle().apply(part.object(), FORCE));
        Deadline deadline = Deadline.after(timeout);
        parts.stream()
                .filter(part -> part.stage() == Stage.CRDS)
                .forEach(crd -> crd.handle()
                        .await(crd.object().name(), Conditions.isTrue("Established"), deadline.remaining()));
    }

    private ResourceType<Unstructured> typeOf(Resource object) {
        return api.discovery()
                .findType(object.apiVersion(), object.kind())
                .orElseThrow(() -> new NotFoundException("Cannot install the microVM provider: the server has no kind "
                        + object.kind() + " of " + object.apiVersion()
                        + (stage(object) == Stage.CERTIFICATES
                                ? ". Install cert-manager first; it makes the certificate of the provider's webhooks"
                                : "")));
    }

    /**
     * Adds to a CRD the label that {@code clusterctl init} would add. {@code clusterctl move} ignores kinds without it.
     */
    private static Unstructured labelled(Unstructured object) {
        return stage(object) == Stage.CRDS ? object.withLabel("clusterctl.cluster.x-k8s.io", "") : object;
    }

    /**
     * Removes placeholder values. Older files carry an empty status, and a newline as the CA bundle, which would
     * overwrite cert-manager's.
     */
    private static Unstructured withoutPlaceholders(Resource object) {
        Unstructured clean = Unstructured.fromTree(object.toTree()).without("status");
        String[] bundle = {"spec", "conversion", "webhook", "clientConfig", "caBundle"};
        return clean.get(bundle).equals(Optional.of("Cg==")) ? clean.without(bundle) : clean;
    }

    private static Stage stage(Resource object) {
        if (object.apiVersion().startsWith(CERT_MANAGER)) {
            return Stage.CERTIFICATES;
        }
        return switch (object.kind()) {
            case "Namespace" -> Stage.NAMESPACES;
            case "CustomResourceDefinition" -> Stage.CRDS;
            case "Deployment" -> Stage.DEPLOYMENTS;
            case "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration" -> Stage.WEBHOOKS;
            default -> Stage.OTHERS;
        };
    }
}
