package dev.microvm.sdk.testing.diagnosis;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.testing.FakeEnvironment;
import java.util.Locale;
import java.util.Map;

/** Puts the provider's Deployment, Pod and Events on the fakes, in the shapes that a kubelet gives them. */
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

    static void deploy(FakeEnvironment fake, String podStatus) {
        MicrovmClient client = fake.client();
        client.resources(ResourceTypes.NAMESPACE).apply(Unstructured.of(ResourceTypes.NAMESPACE, NAMESPACE));
        client.resources(ResourceTypes.DEPLOYMENT)
                .inNamespace(NAMESPACE)
                .apply(Unstructured.of(ResourceTypes.DEPLOYMENT, "capmvm-controller-manager")
                        .with("spec", Yaml.readTree("""
                        {selector: {matchLabels: {control-plane: controller-manager}},
                         template: {spec: {containers: [{name: manager, image: "registry.example/provider:v0.10.0"}]}}}""")));
        Resources<Unstructured> pods = client.resources(ResourceTypes.POD).inNamespace(NAMESPACE);
        pods.apply(Unstructured.of(ResourceTypes.POD, POD).withLabel("control-plane", "controller-manager"));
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
