package dev.microvm.sdk.testing.client;

import static dev.microvm.sdk.testing.Labs.SMALL;
import static dev.microvm.sdk.testing.Labs.at;
import static dev.microvm.sdk.testing.Labs.image;
import static dev.microvm.sdk.testing.client.Blueprints.withTokens;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.cluster.ClusterTimeoutException;
import dev.microvm.sdk.client.cluster.Clusters;
import dev.microvm.sdk.client.cluster.Upgrade;
import dev.microvm.sdk.client.host.Hosts;
import dev.microvm.sdk.client.internal.lifecycle.state.AppliedKinds;
import dev.microvm.sdk.client.internal.lifecycle.state.ObjectKey;
import dev.microvm.sdk.client.internal.lifecycle.state.Pending;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.blueprint.Host;
import dev.microvm.sdk.model.blueprint.WorkerPool;
import dev.microvm.sdk.model.error.ConflictException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.validation.Validator;
import dev.microvm.sdk.testing.Labs;
import dev.microvm.sdk.testing.apiserver.FakeApiServer;
import dev.microvm.sdk.testing.client.Interleavings.Access;
import io.kubernetes.client.openapi.ApiClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import okhttp3.ConnectionSpec;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Two calls on one cluster end as some order of them would, however their requests interleave and wherever one dies.
 *
 * <p>The property {@code microvm.interruptions} says how often in one run a writer may be made to wait for the other,
 * and without it only the first pair is tried, with one interruption. {@code microvm.cutOff=true} adds the runs in which one of them dies after each of its writes, which counts as one.
 */
class TwoWritersTest {
    private static final Integer ASKED_INTERRUPTIONS = Integer.getInteger("microvm.interruptions");
    private static final int INTERRUPTIONS = ASKED_INTERRUPTIONS == null ? 1 : ASKED_INTERRUPTIONS;
    private static final String LEADER = "lab-control-plane-a";
    private static final boolean CUT_OFF = Boolean.getBoolean("microvm.cutOff");

    private static final ClusterBlueprint BOTH = SMALL.withNamespace(Optional.empty())
            .withAddons()
            .withHosts(Host.of(Labs.HOST_A), Host.of(Labs.HOST_B))
            .withWorkerPools(WorkerPool.of("w", 1), WorkerPool.of("x", 1));
    private static final ClusterBlueprint ONLY_W = BOTH.withWorkerPools(WorkerPool.of("w", 2));
    private static final ClusterBlueprint ONLY_X = BOTH.withWorkerPools(WorkerPool.of("x", 1));

    /** A user's call. {@code controllers} lets those finish a deletion. */
    private record Call(String name, BiConsumer<Caller, Runnable> body) {
        @Override
        public String toString() {
            return name;
        }
    }

    private record Caller(Clusters clusters, Hosts hosts) {}

    /** The state before the two calls. */
    private enum Start {
        NOTHING,
        CLUSTER,
        /** Its only control-plane machine is Ready, so that it may be replaced. */
        HEALTHY,
        DRAINED
    }

    private static final Validator VALIDATOR = Validator.create();

    private static final Call KEEP_W = apply("keep w", ONLY_W);
    private static final Call KEEP_X = apply("keep x", ONLY_X);
    private static final Call ADD = apply(
            "add a pool and a token",
            withTokens(BOTH, "!", "host-a").toBuilder().addWorkerPool("y", 1).build());
    private static final Call NEWER = apply("apply newer", at("v1.34.1", ONLY_W));
    private static final Call UPGRADE = upgrade("v1.34.1");
    private static final Call SCALE =
            call("scale", caller -> caller.clusters().named("lab").scale("w", 3));
    private static final Call MORE_HOSTS =
            apply("add a host", ONLY_W.toBuilder().addHost(Labs.HOST_C).build());
    private static final Call RESTART =
            call("restart", caller -> caller.clusters().named("lab").restart());
    private static final Call REPLACE =
            call("replace", caller -> caller.clusters().named("lab").replaceMachine(LEADER));
    private static final Call DRAIN = call("drain", caller -> caller.hosts().drain(Labs.HOST_B));
    private static final Call ABANDON = call("abandon", caller -> caller.hosts().abandon(Labs.HOST_B));
    private static final Call RESTORE = call("restore", caller -> caller.hosts().restore(Labs.HOST_B));
    private static final Call ALLOCATE =
            call("allocate", caller -> caller.clusters().allocateEndpoint("lab", "192.0.2.25-192.0.2.26"));
    private static final Call DELETE = new Call("delete", (caller, controllers) -> {
        ClusterHandle cluster = caller.clusters().named("lab");
        if (!cluster.delete()) {
            controllers.run();
            try {
                cluster.awaitDeleted(Duration.ZERO);
            } catch (ClusterTimeoutException e) {
                throw new AssertionError(e);
            }
        }
    });

    /** Simulates the death of the process: nothing in the SDK catches it. */
    private static final class Killed extends Error {
        private static final long serialVersionUID = 1L;
    }

    @AutoClose
    private final FakeApiServer server = FakeApiServer.builder()
            .release(ProviderRelease.V0_10_1)
            .clusterApi(ClusterApiVersion.V1BETA2)
            .start();

    @AutoClose
    private final MicrovmClient client = MicrovmClient.builder()
            .kubeconfigText(server.unobservedKubeconfig())
            .build();

    /** What each writer's thread does with a request. A wait's watches have threads of their own, and only read. */
    private static final ThreadLocal<Interceptor> OF_THREAD =
            ThreadLocal.withInitial(() -> chain -> chain.proceed(chain.request()));

    @AutoClose
    private final MicrovmClient gated = MicrovmClient.builder()
            .apiClient(new ApiClient(new OkHttpClient.Builder()
                            .connectionSpecs(List.of(ConnectionSpec.CLEARTEXT))
                            .addInterceptor(chain -> OF_THREAD.get().intercept(chain))
                            .build())
                    .setBasePath(server.url().toString()))
            .build();

    private int setUps;
    private String namespace;
    private Clusters clusters;
    private Caller caller;

    static Stream<Arguments> pairs() {
        return Stream.of(
                        Arguments.of(Start.CLUSTER, KEEP_W, KEEP_X),
                        Arguments.of(Start.CLUSTER, ADD, KEEP_W),
                        Arguments.of(Start.CLUSTER, ADD, ADD),
                        Arguments.of(Start.CLUSTER, KEEP_W, UPGRADE),
                        Arguments.of(Start.CLUSTER, NEWER, SCALE),
                        Arguments.of(Start.CLUSTER, ADD, DELETE),
                        Arguments.of(Start.CLUSTER, UPGRADE, upgrade("v1.34.2")),
                        Arguments.of(Start.CLUSTER, UPGRADE, UPGRADE),
                        Arguments.of(Start.CLUSTER, UPGRADE, SCALE),
                        Arguments.of(Start.CLUSTER, UPGRADE, DELETE),
                        Arguments.of(Start.CLUSTER, SCALE, SCALE),
                        Arguments.of(Start.CLUSTER, SCALE, DELETE),
                        Arguments.of(Start.CLUSTER, DELETE, DELETE),
                        Arguments.of(Start.CLUSTER, RESTART, KEEP_W),
                        Arguments.of(Start.HEALTHY, REPLACE, KEEP_W),
                        Arguments.of(Start.CLUSTER, DRAIN, MORE_HOSTS),
                        Arguments.of(Start.CLUSTER, DRAIN, ADD),
                        Arguments.of(Start.CLUSTER, ABANDON, MORE_HOSTS),
                        Arguments.of(Start.DRAINED, RESTORE, MORE_HOSTS),
                        Arguments.of(Start.NOTHING, ALLOCATE, KEEP_X),
                        Arguments.of(Start.NOTHING, KEEP_W, KEEP_X),
                        Arguments.of(Start.NOTHING, KEEP_X, KEEP_X),
                        Arguments.of(Start.NOTHING, KEEP_X, DELETE))
                .limit(ASKED_INTERRUPTIONS == null ? 1 : Long.MAX_VALUE);
    }

    private static Call apply(String name, ClusterBlueprint blueprint) {
        return call(name, caller -> caller.clusters().apply(blueprint));
    }

    private static Call call(String name, Consumer<Caller> body) {
        return new Call(name, (caller, controllers) -> body.accept(caller));
    }

    private static Call upgrade(String version) {
        return call(
                "upgrade to " + version,
                caller -> caller.clusters().named("lab").upgrade(Upgrade.of(version, image(version))));
    }

    @ParameterizedTest(name = "{1} and {2}, from {0}")
    @MethodSource("pairs")
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void endAsSomeOrderOfThemWould(Start start, Call a, Call b) {
        Map<List<Call>, Ending> serial = new HashMap<>();
        Function<List<Call>, Ending> inOrder = calls -> serial.computeIfAbsent(calls, unused -> inOrder(start, calls));
        int runs = explore(start, a, b, Integer.MAX_VALUE, inOrder);
        for (List<Call> pair : CUT_OFF ? Set.copyOf(List.of(List.of(a, b), List.of(b, a))) : Set.<List<Call>>of()) {
            for (int writes = 1, more = 1; more > 0; writes++) {
                more = explore(start, pair.get(0), pair.get(1), writes, inOrder);
                runs += more;
            }
        }
        assertThat(runs).isGreaterThan(1);
        System.out.println(a + " and " + b + ": " + runs + " orders");
    }

    /** The state after some calls, and the kinds of exception that they threw. */
    private record Ending(List<String> state, Set<Class<?>> failures) {}

    /** Returns in how many orders the first call was killed after its {@code lastWrite}, or of all if it never is. */
    private int explore(Start start, Call a, Call b, int lastWrite, Function<List<Call>, Ending> inOrder) {
        Interleavings orders = new Interleavings(lastWrite == Integer.MAX_VALUE ? INTERRUPTIONS : INTERRUPTIONS - 1);
        int runs = 0;
        while (orders.advance()) {
            setUp(start);
            AtomicReference<Throwable> ofA = new AtomicReference<>();
            AtomicReference<Throwable> ofB = new AtomicReference<>();
            String order = orders.run(
                    gate -> ofA.set(run(a, gate, lastWrite)), gate -> ofB.set(run(b, gate, Integer.MAX_VALUE)));
            boolean killed = ofA.get() instanceof Killed;
            if (killed) {
                ofA.set(catchThrowable(() -> a.body().accept(caller, this::finishDeletion)));
            }
            List<List<Call>> allowed = new ArrayList<>(List.of(List.of(a, b), List.of(b, a)));
            if (killed) {
                allowed.add(List.of(a, b, a));
            }
            if (ofA.get() instanceof ConflictException) {
                allowed.add(List.of(b));
            }
            if (ofB.get() instanceof ConflictException) {
                allowed.add(List.of(a));
            }
            List<String> state = finalState();
            List<Ending> endings = allowed.stream().map(inOrder).toList();
            String story = "%s (A) threw %s and %s (B) threw %s after%s%n".formatted(a, ofA, b, ofB, order);
            assertThat(state).as(story).isIn(endings.stream().map(Ending::state).toList());
            // Equal calls have no loser, and any two have at most one.
            assertThat(Stream.of(ofA.get(), ofB.get())
                            .filter(failure -> failure != null
                                    && endings.stream()
                                            .noneMatch(
                                                    ending -> ending.failures().contains(failure.getClass()))))
                    .as(story)
                    .hasSizeLessThanOrEqualTo(a.equals(b) ? 0 : 1)
                    .allMatch(ConflictException.class::isInstance);
            runs += killed || lastWrite == Integer.MAX_VALUE ? 1 : 0;
        }
        return runs;
    }

    private Ending inOrder(Start start, List<Call> calls) {
        setUp(start);
        Set<Class<?>> failures = new HashSet<>();
        for (Call call : calls) {
            Optional.ofNullable(catchThrowable(() -> call.body().accept(caller, this::finishDeletion)))
                    .ifPresent(failure -> failures.add(failure.getClass()));
        }
        assertThat(failures).isSubsetOf(Set.of(NotFoundException.class));
        return new Ending(finalState(), failures);
    }

    /** Makes a call a request at a time, and returns what it threw. */
    private Throwable run(Call call, Consumer<Access> gate, int lastWrite) {
        AtomicInteger writes = new AtomicInteger();
        OF_THREAD.set(chain -> {
            Optional<Access> access = accessOf(chain.request());
            access.ifPresent(gate);
            var response = chain.proceed(chain.request());
            if (access.filter(Access::writes).isPresent() && writes.incrementAndGet() == lastWrite) {
                response.close();
                throw new Killed();
            }
            return response;
        });
        return catchThrowable(() -> call.body()
                .accept(
                        new Caller(gated.clusters().inNamespace(namespace).withValidator(VALIDATOR), gated.hosts()),
                        () -> {
                            gate.accept(new Access("", "", true));
                            finishDeletion();
                        }));
    }

    /** Returns nothing for discovery and for the CRDs, which no writer changes. */
    private static Optional<Access> accessOf(Request request) {
        List<String> path = request.url().pathSegments();
        int version = path.get(0).equals("api") ? 1 : 2;
        int kind = version + (path.contains("namespaces") ? 3 : 1);
        if (kind >= path.size()) {
            return Optional.empty();
        }
        boolean writes = !request.method().equals("GET") && request.url().queryParameter("dryRun") == null;
        return Optional.of(new Access(path.get(kind), kind + 1 < path.size() ? path.get(kind + 1) : "", writes));
    }

    /** No controller runs. A finalizer and one old control-plane machine stand for what they would have made. */
    private void setUp(Start start) {
        // Calls look into other namespaces, so the last run's objects must go.
        for (Kind kind : namespace == null
                ? List.<Kind>of()
                : List.of(Kind.CLUSTER, Kind.MICROVM_CLUSTER, Kind.CONTROL_PLANE, Kind.DEPLOYMENT)) {
            for (Unstructured object : all(kind).list()) {
                all(kind).edit(object.name(), stored -> stored.without("metadata", "finalizers"));
                all(kind).delete(object.name());
            }
        }
        client.resources(ResourceTypes.CONFIG_MAP).delete("microvm-endpoints");
        namespace = "run-" + setUps++;
        client.resources(ResourceTypes.NAMESPACE).create(Unstructured.of(ResourceTypes.NAMESPACE, namespace));
        clusters = client.clusters().inNamespace(namespace).withValidator(VALIDATOR);
        caller = new Caller(clusters, client.hosts());
        if (start == Start.NOTHING) {
            return;
        }
        clusters.apply(BOTH);
        if (start == Start.DRAINED) {
            client.hosts().drain(Labs.HOST_B);
        }
        all(Kind.CLUSTER)
                .edit(
                        "lab",
                        cluster -> cluster.with(List.of("metadata", "finalizers"), List.of("example.com/machines")));
        Tree spec = Tree.of(
                "clusterName",
                "lab",
                "version",
                "v1.33.4",
                "bootstrap",
                Tree.of("dataSecretName", "data"),
                "infrastructureRef",
                Kind.MICROVM_MACHINE.reference(Layout.V1BETA2, LEADER));
        Resources<Unstructured> machines = all(Kind.MACHINE);
        Unstructured leader = Unstructured.of(machines.type(), LEADER)
                .withLabel(Keys.CONTROL_PLANE, "")
                .with("spec", spec);
        Tree status = Tree.of("nodeRef", Tree.of("name", LEADER));
        if (start == Start.HEALTHY) {
            Unstructured owner = all(Kind.CONTROL_PLANE).get("lab-control-plane");
            leader = leader.with(
                    List.of("metadata", "ownerReferences"),
                    List.of(Tree.of(
                            "apiVersion",
                            owner.apiVersion(),
                            "kind",
                            owner.kind(),
                            "name",
                            owner.name(),
                            "uid",
                            CapiObject.of(owner).uid(),
                            "controller",
                            true)));
            status = status.with(
                    "conditions",
                    List.of(Tree.of(
                            "type",
                            "NodeReady",
                            "status",
                            "True",
                            "reason",
                            "NodeReady",
                            "message",
                            "",
                            "lastTransitionTime",
                            "2026-01-01T00:00:00Z")));
        }
        machines.status().update(machines.create(leader).with("status", status));
    }

    private void finishDeletion() {
        if (all(Kind.CLUSTER)
                .find("lab")
                .map(CapiObject::of)
                .filter(CapiObject::isDeleting)
                .isPresent()) {
            all(Kind.MACHINE).delete(LEADER);
            all(Kind.CLUSTER).edit("lab", cluster -> cluster.without("metadata", "finalizers"));
        }
    }

    /** Takes the steps that are left, and describes what exists. A template counts by its content, and only if it is used. */
    private List<String> finalState() {
        all(Kind.MACHINE).delete(LEADER);
        clusters.find("lab").ifPresent(ClusterHandle::continueSteps);
        List<CapiObject> objects = Stream.concat(
                        client.resources(ResourceTypes.CONFIG_MAP).list().stream(),
                        Stream.concat(Stream.of(Kind.CLUSTER), AppliedKinds.USUAL.stream())
                                .flatMap(kind -> all(kind).list().stream()))
                .map(CapiObject::of)
                .toList();
        boolean hasCluster = objects.stream().anyMatch(object -> object.is(Kind.CLUSTER));
        Map<String, String> templates = new HashMap<>();
        objects.stream()
                .filter(object -> object.kind().endsWith("Template"))
                .forEach(template -> templates.put(
                        template.name(), template.tree().tree("spec").toString()));
        return objects.stream()
                .filter(object -> !hasCluster || !object.kind().endsWith("Template"))
                .map(object -> {
                    Tree metadata = object.tree().tree("metadata");
                    String text = object + " " + object.tree().tree("spec")
                            + object.tree().tree("data") + new TreeMap<>(metadata.stringMap("labels"))
                            + new TreeMap<>(metadata.tree("annotations")
                                    .without("microvm.dev/pending-id")
                                    .without("microvm.dev/pending-goal"))
                            + pendingGoal(object);
                    return ObjectKey.of(object).makesMachines()
                            ? text.replace(object.infrastructureName(), "")
                                    + templates.get(object.infrastructureName())
                                    + templates.get(object.bootstrapName())
                            : text;
                })
                .map(text -> text.replace(namespace, "").replaceAll("\\d{4}-\\d\\d-\\d\\dT[\\d:]+Z", "a time"))
                .toList();
    }

    /** A restart never ends here, so its goal stays. As it is stored, it depends on the namespace and the time. */
    private String pendingGoal(CapiObject object) {
        return Pending.on(Optional.of(object))
                .rest(namespace)
                .map(Pending.Rest::goal)
                .map(goal -> goal.objects().stream()
                                .map(wanted -> wanted + " " + wanted.tree().tree("spec"))
                                .toList() + " "
                        + goal.restarts().keySet().stream()
                                .map(ObjectKey::name)
                                .sorted()
                                .toList())
                .orElse("");
    }

    private Resources<Unstructured> all(Kind kind) {
        return client.resources(kind.type(Layout.V1BETA2)).inNamespace(namespace);
    }
}
