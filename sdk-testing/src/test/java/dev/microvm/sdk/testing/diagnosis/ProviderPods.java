package dev.microvm.sdk.testing.diagnosis;

import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.testing.FakeEnvironment;
import java.util.Locale;
import java.util.Map;

/** Writes the status and the Events of the provider's Pod, in the shapes that a kubelet gives them. */
final class ProviderPods {
    static final String CRASHING = """
            {phase: Running, containerStatuses: [{name: manager, ready: false, restartCount: 7,
              state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {reason: OOMKilled, exitCode: 137}}}]}""";
    static final String PULLING = """
            {phase: Pending, containerStatuses: [{name: manager, ready: false, restartCount: 0,
              state: {waiting: {reason: ImagePullBackOff, message: Back-off pulling image}}}]}""";
    static final String CREATING = """
            {phase: Pending, containerStatuses: [{name: manager, ready: false, restartCount: 0,
              state: {waiting: {reason: ContainerCreating}}}]}""";
    static final String UNSCHEDULED = """
            {phase: Pending, conditions: [{type: PodScheduled, status: "False", message: 0/1 nodes are available}]}""";
    static final String READY = """
            {phase: Running, conditions: [{type: Ready, status: "True"}],
             containerStatuses: [{name: manager, ready: true, restartCount: 2, state: {running: {}}}]}""";
    static final String NO_CERTIFICATE =
            "MountVolume.SetUp failed for volume \"cert\" : secret \"capmvm-webhook-service-cert\" not found";

    private static final String NAMESPACE = "capmvm-system";
    private static final String POD = "capmvm-controller-manager-1";

    private ProviderPods() {}

    static void report(FakeEnvironment fake, String podStatus) {
        fake.client()
                .resources(ResourceTypes.DEPLOYMENT)
                .inNamespace(NAMESPACE)
                .status()
                .edit("capmvm-controller-manager", deployment -> deployment.without("status"));
        // The Pod is made anew, so that its age is by the clock as the test has set it.
        Resources<Unstructured> pods =
                fake.client().resources(ResourceTypes.POD).inNamespace(NAMESPACE);
        Unstructured old = pods.get(POD);
        pods.delete(POD);
        pods.create(old.without("metadata", "resourceVersion"));
        pods.status().edit(POD, pod -> pod.with("status", Yaml.readTree(podStatus)));
    }

    static void warn(FakeEnvironment fake, String reason, String message) {
        warn(fake, NAMESPACE, reason, message);
    }

    static void warn(FakeEnvironment fake, String namespace, String reason, String message) {
        fake.client()
                .resources(ResourceTypes.EVENT)
                .inNamespace(namespace)
                .create(Unstructured.of(ResourceTypes.EVENT, POD + "." + reason.toLowerCase(Locale.ROOT))
                        .with("involvedObject", Map.of("kind", "Pod", "namespace", namespace, "name", POD))
                        .with("type", "Warning")
                        .with("reason", reason)
                        .with("message", message));
    }
}
