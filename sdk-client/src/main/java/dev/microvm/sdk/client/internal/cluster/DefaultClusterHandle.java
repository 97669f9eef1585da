package dev.microvm.sdk.client.internal.cluster;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.client.cluster.ClusterDescription;
import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.cluster.ClusterStatus;
import dev.microvm.sdk.client.cluster.Plan;
import dev.microvm.sdk.client.cluster.Upgrade;
import dev.microvm.sdk.client.diagnosis.Diagnosis;
import dev.microvm.sdk.client.internal.diagnosis.Diagnostician;
import dev.microvm.sdk.client.internal.lifecycle.delete.Deletion;
import dev.microvm.sdk.client.internal.lifecycle.execute.ClusterChange;
import dev.microvm.sdk.client.internal.lifecycle.execute.Executor;
import dev.microvm.sdk.client.internal.lifecycle.execute.Finalizers;
import dev.microvm.sdk.client.internal.lifecycle.execute.MachineReplacement;
import dev.microvm.sdk.client.internal.lifecycle.execute.Scaling;
import dev.microvm.sdk.client.internal.lifecycle.plan.Replacements;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSite;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSnapshot;
import dev.microvm.sdk.client.internal.lifecycle.state.Member;
import dev.microvm.sdk.client.internal.lifecycle.state.Pending;
import dev.microvm.sdk.client.internal.lifecycle.state.Reports;
import dev.microvm.sdk.client.internal.lifecycle.state.Validators;
import dev.microvm.sdk.client.internal.lifecycle.wait.ClusterWait;
import dev.microvm.sdk.client.internal.lifecycle.wait.PendingReleases;
import dev.microvm.sdk.client.internal.rest.Api;
import dev.microvm.sdk.client.resource.Patch;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.Violation;
import dev.microvm.sdk.model.host.HostAccess;
import dev.microvm.sdk.model.internal.clusterapi.admission.Webhooks;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.ClusterField;
import dev.microvm.sdk.model.internal.clusterapi.view.ControlPlaneRef;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The handle on one cluster. It remembers only the server's Cluster API version, and the work that its own calls have
 * left for its waits to finish.
 */
final class DefaultClusterHandle implements ClusterHandle {
    private final Api api;
    private final String namespace;
    private final String name;
    private final AtomicReference<Executor.Outcome> lastStep = new AtomicReference<>(Executor.Outcome.NONE);
    private volatile @Nullable Layout layout;
    private volatile boolean hasDeleted;
    private volatile PendingReleases releases = PendingReleases.NONE;

    DefaultClusterHandle(Api api, String namespace, String name) {
        this.api = api;
        this.namespace = namespace;
        this.name = name;
    }

    DefaultClusterHandle(ClusterSite site) {
        this(site.api(), site.namespace(), site.name());
        this.layout = site.layout();
    }

    private ClusterSite site() {
        return site(api);
    }

    private ClusterSite site(Api through) {
        Layout known = layout;
        if (known == null) {
            known = ClusterSite.discoverLayout(through);
            layout = known;
        }
        return new ClusterSite(through, known, namespace, name);
    }

    private ClusterWait waitToBe(String goal, Duration timeout, Consumer<? super ClusterStatus> progress) {
        return new ClusterWait(
                api,
                this::site,
                () -> releases,
                timeout,
                "cluster " + namespace + "/" + name + " to be " + goal,
                progress);
    }

    Plan takeStep(ClusterChange request) {
        Executor.Outcome outcome = Executor.run(site(), request);
        lastStep.set(outcome);
        return outcome.plan();
    }

    @Override
    public Plan continueSteps() {
        return takeStep(ClusterChange.toContinue());
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public String namespace() {
        return namespace;
    }

    @Override
    public ClusterStatus status() {
        return Reports.status(site().read());
    }

    @Override
    public ClusterDescription describe() {
        ClusterSnapshot snapshot = site().read();
        if (snapshot.isGone()) {
            throw site().absent();
        }
        return Reports.description(snapshot, Instant.now());
    }

    @Override
    public Diagnosis diagnose() {
        return Diagnostician.diagnose(api, this::site, () -> Validators.forInstalledProvider(api));
    }

    @Override
    public boolean hasMoreSteps() {
        return Pending.on(site().resources(Kind.CLUSTER).find(name).map(CapiObject::of))
                .exists();
    }

    @Override
    public Plan lastStep() {
        return requireNonNull(lastStep.get()).plan();
    }

    @Override
    public ClusterStatus awaitRunning(Duration timeout) {
        return awaitRunning(timeout, status -> {});
    }

    @Override
    public ClusterStatus awaitRunning(Duration timeout, Consumer<? super ClusterStatus> progress) {
        return waitToBe("running", timeout, progress)
                .untilRunning(Member::isRunning, lastStep)
                .await();
    }

    @Override
    public CompletableFuture<ClusterStatus> whenRunning(Duration timeout) {
        return waitToBe("running", timeout, status -> {})
                .untilRunning(Member::isRunning, lastStep)
                .submit();
    }

    @Override
    public ClusterStatus awaitReady(Duration timeout) {
        return awaitReady(timeout, status -> {});
    }

    @Override
    public ClusterStatus awaitReady(Duration timeout, Consumer<? super ClusterStatus> progress) {
        return waitToBe("ready", timeout, progress)
                .untilRunning(Member::isReady, lastStep)
                .await();
    }

    @Override
    public CompletableFuture<ClusterStatus> whenReady(Duration timeout) {
        return waitToBe("ready", timeout, status -> {})
                .untilRunning(Member::isReady, lastStep)
                .submit();
    }

    @Override
    public void scale(String pool, int replicas) {
        ClusterSnapshot groups = groups();
        Scaling.scale(
                site(),
                groups.cluster().orElseThrow(),
                groups.requirePool(requireNonNull(pool, "pool")).owner(),
                replicas);
    }

    @Override
    public void scaleControlPlane(int replicas) {
        ClusterSnapshot groups = groups();
        CapiObject controlPlane = groups.requireControlPlane().owner();
        // The KubeadmControlPlane webhook would reject this too, but only as "forbidden", and only if it is installed.
        boolean ofKubeadm = controlPlane.is(Kind.CONTROL_PLANE);
        if (ofKubeadm ? Webhooks.validateScale(controlPlane.tree(), replicas).isPresent() : replicas < 1) {
            String why = "a control plane needs at least one machine"
                    + (ofKubeadm ? ", and an odd number unless etcd runs elsewhere" : "");
            throw new InvalidException(
                    "Cannot scale " + controlPlane + " to " + replicas + ": " + why,
                    List.of(Violation.of("spec.replicas", "FieldValueForbidden", why)));
        }
        Scaling.scale(site(), groups.cluster().orElseThrow(), controlPlane, replicas);
    }

    /** Reads the control plane and the pools, without their machines. */
    private ClusterSnapshot groups() {
        Set<Kind> kinds = Set.of(Kind.CLUSTER, Kind.CONTROL_PLANE, Kind.DEPLOYMENT);
        ClusterSnapshot snapshot = ClusterSnapshot.of(
                namespace,
                name,
                (kind, cluster) -> kinds.contains(kind) ? site().list(kind, cluster) : List.of(),
                Optional::empty);
        if (snapshot.cluster().isEmpty()) {
            throw site().absent();
        }
        return snapshot;
    }

    @Override
    public Plan upgrade(Upgrade upgrade) {
        ClusterChange request = ClusterChange.toUpgrade(requireNonNull(upgrade, "upgrade"));
        return takeStep(
                new ClusterChange(request.goal().compose(this::requireKubeadm), request.options(), request.warnings()));
    }

    private ClusterSnapshot requireKubeadm(ClusterSnapshot snapshot) {
        ControlPlaneRef.ofOtherKind(snapshot.cluster()).ifPresent(other -> {
            String why = "its control plane is a " + other.kind() + ", and only kubeadm is known to need no more than"
                    + " a new version and root image. Change the manifests and apply them";
            throw new InvalidException(
                    "Cannot upgrade " + site() + ": " + why,
                    List.of(Violation.of("spec.controlPlaneRef.kind", "upgrade", why)));
        });
        return snapshot;
    }

    @Override
    public void replaceMachine(String machine) {
        ClusterSnapshot snapshot = site().read();
        Replacements.find(snapshot, requireNonNull(machine, "name"))
                .ifPresentOrElse(
                        member -> MachineReplacement.begin(site(), snapshot, member)
                                .ifPresent(lastStep::set),
                        () -> api.warnings()
                                .accept("There is no machine " + machine + " in " + site()
                                        + ", so it is taken to have been replaced"));
    }

    @Override
    public Plan restart() {
        return takeStep(ClusterChange.toRestart(snapshot -> snapshot.groups().stream()
                .filter(group -> !group.owner().isDeleting())
                .toList()));
    }

    @Override
    public Plan restart(String pool) {
        requireNonNull(pool, "pool");
        return takeStep(ClusterChange.toRestart(snapshot -> List.of(snapshot.requirePool(pool))));
    }

    @Override
    public ClusterBlueprint blueprint() {
        return new StoredBlueprint(site()).read();
    }

    @Override
    public void pause() {
        site().resources(Kind.CLUSTER)
                .patch(name, Patch.merge(Tree.EMPTY.withAt(true, ClusterField.PAUSED.path(site().layout()))));
    }

    @Override
    public void resume() {
        Tree patch = Tree.EMPTY.withAt(null, ClusterField.PAUSED.path(site().layout()));
        if (site().requireCluster().hasAnnotation(Keys.PAUSED)) {
            patch = patch.withAt(null, "metadata", "annotations", Keys.PAUSED);
        }
        site().resources(Kind.CLUSTER).patch(name, Patch.merge(patch));
    }

    @Override
    public String kubeconfig() {
        return new StoredCredentials(site()).kubeconfig();
    }

    @Override
    public List<HostAccess> hosts() {
        return new StoredCredentials(site()).hosts();
    }

    @Override
    public boolean delete() {
        boolean done = new Deletion(site()).step();
        hasDeleted = true;
        return done;
    }

    @Override
    public void awaitDeleted(Duration timeout) {
        awaitDeleted(timeout, status -> {});
    }

    @Override
    public void awaitDeleted(Duration timeout, Consumer<? super ClusterStatus> progress) {
        waitToBe("deleted", timeout, progress).untilDeleted(hasDeleted).await();
    }

    @Override
    public CompletableFuture<ClusterStatus> whenDeleted(Duration timeout) {
        return waitToBe("deleted", timeout, status -> {})
                .untilDeleted(hasDeleted)
                .submit();
    }

    @Override
    public List<String> releaseMachinesWithoutMicrovm() {
        List<CapiObject> microvms =
                site().list(Kind.MICROVM_MACHINE).stream().map(CapiObject::new).toList();
        releases = PendingReleases.among(microvms);
        return Finalizers.releaseMachines(site(), microvms);
    }

    @Override
    public String toString() {
        return "ClusterHandle[" + namespace + "/" + name + "]";
    }
}
