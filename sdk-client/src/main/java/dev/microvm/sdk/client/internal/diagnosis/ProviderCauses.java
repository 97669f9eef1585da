package dev.microvm.sdk.client.internal.diagnosis;

import dev.microvm.sdk.client.diagnosis.CauseCode;
import dev.microvm.sdk.client.internal.diagnosis.Inquiry.Sign;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.ForbiddenException;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Looks at the provider's own Deployment and Pods. */
public final class ProviderCauses {
    static final Set<CauseCode> CODES = Set.of(
            CauseCode.PROVIDER_CRASHING,
            CauseCode.PROVIDER_IMAGE_PULL,
            CauseCode.PROVIDER_CERTIFICATE,
            CauseCode.PROVIDER_NOT_RUNNING);

    private static final String DEPLOYMENT = "capmvm-controller-manager";
    private static final String USUAL_NAMESPACE = "capmvm-system";

    /** Even in a successful start, the certificate is often late or an image pull fails once. */
    private static final Duration USUAL_START = Duration.ofMinutes(3);

    private final Inquiry inquiry;
    private final CapiObject deployment;
    private final List<Sign> crashing = new ArrayList<>();
    private final List<Sign> pulling = new ArrayList<>();
    private final List<Sign> mounting = new ArrayList<>();
    private final List<Sign> other = new ArrayList<>();

    private ProviderCauses(Inquiry inquiry, CapiObject deployment) {
        this.inquiry = inquiry;
        this.deployment = deployment;
    }

    /**
     * Finds the provider's Deployment in any namespace or, if the caller may not look that widely, in the usual one.
     */
    public static Optional<CapiObject> findDeployment(Inquiry inquiry) {
        Resources<Unstructured> named =
                inquiry.api().resources(ResourceTypes.DEPLOYMENT).withFieldSelector("metadata.name=" + DEPLOYMENT);
        List<Unstructured> found;
        try {
            found = named.inAllNamespaces().list();
        } catch (ForbiddenException e) {
            found = inquiry.ifAllowed("the provider's Deployment", named.inNamespace(USUAL_NAMESPACE)::list)
                    .orElse(List.of());
        }
        return found.stream().findFirst().map(CapiObject::of);
    }

    /**
     * Reports that the provider has no Deployment. A cluster's diagnosis skips this, as the provider may run elsewhere.
     */
    public static void reportAbsent(Inquiry inquiry) {
        inquiry.report(
                CauseCode.PROVIDER_NOT_RUNNING,
                "The provider's controller is not deployed.",
                List.of(Inquiry.certain("There is no Deployment " + DEPLOYMENT)),
                "Install the provider's whole components file, and not only its CRDs.");
    }

    /** Reports why the provider has no ready Pod, and tells whether it has one. */
    public static boolean check(Inquiry inquiry, CapiObject deployment) {
        Resources<Unstructured> handle =
                inquiry.api().resources(ResourceTypes.POD).inNamespace(deployment.namespace());
        for (Map.Entry<String, String> label :
                deployment.tree().stringMap("spec", "selector", "matchLabels").entrySet()) {
            handle = handle.withLabel(label.getKey(), label.getValue());
        }
        Optional<List<CapiObject>> pods = inquiry.ifAllowed(
                        "the provider's Pods in " + deployment.namespace(), handle::list)
                .map(found -> found.stream()
                        .map(CapiObject::of)
                        .filter(pod -> !pod.isDeleting())
                        .toList());
        boolean running = pods.map(found -> found.stream()
                        .anyMatch(pod ->
                                pod.legacyCondition("Ready").string("status").equals("True")))
                .orElse(deployment.tree().integer("status", "availableReplicas").orElse(0) > 0);
        if (!running) {
            new ProviderCauses(inquiry, deployment).explain(pods.orElse(List.of()));
        }
        return running;
    }

    private void explain(List<CapiObject> pods) {
        if (pods.isEmpty()) {
            other.add(
                    deployment.desiredReplicas() == 0
                            ? Inquiry.certain(deployment + " is scaled to 0")
                            : inquiry.waiting(deployment + " has no available Pod", deployment.created(), USUAL_START));
        } else {
            List<Warnings.Warning> warnings = Warnings.in(inquiry, deployment.namespace());
            pods.forEach(pod -> sort(
                    pod,
                    warnings.stream()
                            .filter(warning -> warning.name().equals(pod.name()))
                            .toList()));
        }
        String scope = "-n " + deployment.namespace();
        inquiry.report(
                CauseCode.PROVIDER_CRASHING,
                "The provider's controller keeps crashing.",
                crashing,
                "Read the crashed container's log: kubectl logs --previous " + scope + " deployment/" + DEPLOYMENT
                        + ". If it was OOMKilled, raise its memory limit, which is only 30Mi as shipped.");
        inquiry.report(
                CauseCode.PROVIDER_IMAGE_PULL,
                "The provider's image cannot be pulled.",
                pulling,
                "Check the image's name and tag. Its owner has changed twice, and is now ghcr.io/liquidmetal-dev.");
        inquiry.report(
                CauseCode.PROVIDER_CERTIFICATE,
                "The provider's Pod waits for the certificate of its webhooks.",
                mounting,
                "Check that cert-manager runs, then: kubectl describe certificate " + scope + ".");
        inquiry.report(
                CauseCode.PROVIDER_NOT_RUNNING,
                "The provider's controller has no ready Pod.",
                other,
                "Look at it with: kubectl describe deployment,pod " + scope + ".");
    }

    /** Classifies a Pod by its current state, and uses warning Events only to explain that state. */
    private void sort(CapiObject pod, List<Warnings.Warning> warnings) {
        Tree container = pod.tree().trees("status", "containerStatuses").stream()
                .filter(status -> !status.isTrue("ready"))
                .findFirst()
                .orElse(Tree.EMPTY);
        String waiting = container.string("state", "waiting", "reason");
        Tree ended = container.tree(container.at("state", "terminated") == null ? "lastState" : "state", "terminated");
        long restarts = container.integer("restartCount").orElse(0);
        Optional<Warnings.Warning> mount = warnings.stream()
                .filter(warning -> warning.reason().equals("FailedMount")
                        && warning.message().contains("secret \""))
                .findFirst();
        if (waiting.equals("CrashLoopBackOff") || (restarts > 0 && container.at("state", "terminated") != null)) {
            crashing.add(Inquiry.certain(
                    pod + " has restarted " + restarts + " times; it last ended with " + ended.string("reason")
                            + ", exit code " + ended.integer("exitCode").orElse(0)));
        } else if (waiting.contains("Image")) {
            String detail = warnings.stream()
                    .map(Warnings.Warning::message)
                    .filter(message -> message.startsWith("Failed to pull"))
                    .findFirst()
                    .orElse(container.string("state", "waiting", "message"));
            pulling.add(inquiry.waiting(pod + " is in " + waiting + ": " + detail, pod.created(), USUAL_START));
        } else if (mount.isPresent() && waiting.equals("ContainerCreating")) {
            mounting.add(inquiry.waiting(mount.get().toString(), pod.created(), USUAL_START));
        } else {
            String why = pod.conditions().stream()
                    .map(condition -> condition.string("message"))
                    .filter(text -> !text.isEmpty())
                    .findFirst()
                    .orElse("it is not ready");
            other.add(inquiry.waiting(pod + ": " + why, pod.created(), USUAL_START));
        }
    }
}
