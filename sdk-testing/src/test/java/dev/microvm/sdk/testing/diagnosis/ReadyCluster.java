package dev.microvm.sdk.testing.diagnosis;

import static dev.microvm.sdk.testing.Labs.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.cluster.ClusterTimeoutException;
import dev.microvm.sdk.client.diagnosis.Cause;
import dev.microvm.sdk.client.diagnosis.CauseCode;
import dev.microvm.sdk.client.diagnosis.Diagnosis;
import dev.microvm.sdk.client.resource.Patch;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.internal.clusterapi.view.ApiField;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.testing.FakeEnvironment;
import dev.microvm.sdk.testing.Labs;
import dev.microvm.sdk.testing.RbacTable;
import dev.microvm.sdk.testing.apiserver.Fault;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** A small cluster on the fakes that became ready an hour ago, for a test to break. */
final class ReadyCluster implements AutoCloseable {
    final FakeEnvironment fake;
    final ClusterHandle cluster;
    final CapiObject worker;

    ReadyCluster(String version) {
        fake = FakeEnvironment.builder()
                .clusterApi(ClusterApiVersion.of(version))
                .start();
        fake.apiServer().clock().set(Instant.now().minus(Duration.ofHours(1)));
        cluster = fake.client().clusters().apply(Labs.SMALL);
        cluster.awaitReady(PATIENCE);
        Labs.settle(fake);
        worker = Labs.workers(fake).get(0);
    }

    /** Lets the controllers finish, after some time has passed. */
    void after(Duration time) {
        fake.apiServer().clock().advance(time);
        Labs.settle(fake);
    }

    /** Runs a diagnosis, and checks its requests against the permissions that the manual lists. */
    Diagnosis diagnose() {
        return RbacTable.DIAGNOSIS.check(fake.apiServer(), "diagnose", cluster::diagnose);
    }

    List<CauseCode> codes() {
        return diagnose().causes().stream().map(Cause::code).toList();
    }

    /** Asserts that there is just this cause, with all these words in it, and returns it. */
    Cause assertOnlyCause(CauseCode code, String... words) {
        Diagnosis diagnosis = diagnose();
        assertThat(diagnosis.causes())
                .as("%s", diagnosis)
                .extracting(Cause::code)
                .containsExactly(code);
        assertThat(diagnosis.toString()).contains(words);
        return diagnosis.causes().get(0);
    }

    void assertAwaitRunningGoesOn() {
        assertThatExceptionOfType(ClusterTimeoutException.class).isThrownBy(() -> cluster.awaitRunning(Duration.ZERO));
    }

    void assertRecovers() {
        Labs.settle(fake);
        assertThat(cluster.awaitReady(PATIENCE).ready()).isTrue();
        assertThat(diagnose()).isEqualTo(Diagnosis.empty());
    }

    void forbid(Kind kind) {
        fake.apiServer().faults().add(Fault.status(403).onKind(kind.kind()).always());
    }

    /** Stops the controllers, and writes a field of a status in their place. */
    void report(Kind kind, String name, ApiField field, Object value) {
        fake.simulation().hold();
        Tree patch = Tree.EMPTY.withAt(value, field.path(find(kind, name).layout()));
        Labs.resources(fake, kind).status().patch(name, Patch.merge(patch));
    }

    /** Calls {@link #report} for one condition, which is given in YAML and has just changed by the fake's clock. */
    void reportCondition(Kind kind, String name, ApiField form, String yaml) {
        CapiObject object = find(kind, name);
        Tree condition = Yaml.readTree(yaml)
                .with(
                        "lastTransitionTime",
                        Instant.ofEpochSecond(fake.apiServer().clock().instant().getEpochSecond())
                                .toString());
        Stream<Tree> others = object.tree().trees(form.path(object.layout())).stream()
                .filter(other -> !other.string("type").equals(condition.string("type")));
        report(kind, name, form, Stream.concat(others, Stream.of(condition)).toList());
    }

    CapiObject find(Kind kind, String name) {
        return CapiObject.of(Labs.resources(fake, kind).get(name));
    }

    @Override
    public void close() {
        fake.close();
    }
}
