package dev.microvm.sdk.testing.simulation;

import static dev.microvm.sdk.testing.Labs.resources;

import dev.microvm.sdk.client.resource.Patch;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.flintlock.Microvm;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.testing.FakeEnvironment;
import dev.microvm.sdk.testing.Labs;
import dev.microvm.sdk.testing.flintlock.FakeFlintlock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** A fake environment for the cluster {@code default/lab}, with the steps that differ between Cluster API's versions. */
final class Stage implements AutoCloseable {
    static final String POOL = "lab-general";
    static final String CONTROL_PLANE = "lab-control-plane";

    final FakeEnvironment fake;
    final Simulation simulation;
    final Layout layout;

    Stage(String version) {
        fake = FakeEnvironment.builder()
                .clusterApi(ClusterApiVersion.of(version))
                .start();
        simulation = fake.simulation();
        layout = Layout.of(ClusterApiVersion.of(version));
    }

    /** Returns a condition in the newer form as its status and reason, such as {@code False/NodeDeleted}. */
    static String state(CapiObject object, String type) {
        return object.condition(type).string("status") + "/"
                + object.condition(type).string("reason");
    }

    static String legacyState(CapiObject object, String type) {
        return object.legacyCondition(type).string("status") + "/"
                + object.legacyCondition(type).string("reason");
    }

    static String message(CapiObject object, String type) {
        return object.condition(type).string("message");
    }

    CapiObject machine(String name) {
        return CapiObject.of(resources(fake, Kind.MACHINE).get(name));
    }

    void advance(Duration time) {
        fake.apiServer().clock().advance(time);
    }

    /** Merges YAML into an object's spec. */
    void patch(Kind kind, String name, String spec) {
        resources(fake, kind).patch(name, Patch.merge(Tree.of("spec", Yaml.readTree(spec))));
    }

    String pick(String v1beta1, String v1beta2) {
        return layout == Layout.V1BETA1 ? v1beta1 : v1beta2;
    }

    /** Asks for the machines of the pool or the control plane to be replaced some time from now. */
    void rolloutAfter(Kind kind, Duration wait) {
        advance(Duration.ofSeconds(2));
        Instant time = fake.apiServer().clock().instant().plus(wait).truncatedTo(ChronoUnit.SECONDS);
        patch(
                kind,
                kind == Kind.DEPLOYMENT ? POOL : CONTROL_PLANE,
                pick("{rolloutAfter: 'TIME'}", "{rollout: {after: 'TIME'}}").replace("TIME", time.toString()));
    }

    /** Creates a MachineHealthCheck for the machines that have a label, with more of a spec in YAML. */
    void addHealthCheck(String label, String value, String spec) {
        Resources<Unstructured> checks = resources(fake, Kind.HEALTH_CHECK);
        checks.create(Unstructured.of(checks.type(), "check")
                .with(
                        "spec",
                        Yaml.readTree(spec)
                                .with("clusterName", "lab")
                                .withAt(value, "selector", "matchLabels", label)));
    }

    void addPoolHealthCheck(String spec) {
        addHealthCheck(Keys.DEPLOYMENT_NAME, POOL, spec);
    }

    /** Returns the spec of a check for which a Node is unhealthy after five minutes with this {@code Ready} status. */
    String unhealthyWhen(String status) {
        return pick(
                        "unhealthyConditions: [{type: Ready, status: 'STATUS', timeout: 5m}]",
                        "checks: {unhealthyNodeConditions: [{type: Ready, status: 'STATUS', timeoutSeconds: 300}]}")
                .replace("STATUS", status);
    }

    /** Adds a worker to a pool on one host, fails its microVM, and returns its name. */
    String addFailedWorker() {
        FakeFlintlock host = fake.hosts().host(Labs.HOST_A).holdCreates();
        resources(fake, Kind.DEPLOYMENT).scale(POOL, Labs.workers(fake).size() + 1);
        Labs.settle(fake);
        Microvm pending = host.microvms().get(host.microvms().size() - 1);
        host.fail(pending.uid());
        host.resume();
        Labs.settle(fake);
        return pending.spec().id();
    }

    @Override
    public void close() {
        fake.close();
    }
}
