package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.testing.internal.controller.Api;
import dev.microvm.sdk.testing.internal.controller.Controller;
import dev.microvm.sdk.testing.internal.controller.Engine;
import dev.microvm.sdk.testing.internal.controller.Key;
import dev.microvm.sdk.testing.internal.controller.WorkQueue;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Consumer;

/** Wires the controllers to one API server and one set of hosts. */
public final class Controllers {
    /** Owned objects come before their owners, so that one step moves each chain of events by one link. */
    private static final List<Kind> ORDER = List.of(
            Kind.MICROVM_MACHINE,
            Kind.CONFIG,
            Kind.MACHINE,
            Kind.MACHINE_SET,
            Kind.DEPLOYMENT,
            Kind.CONTROL_PLANE,
            Kind.RESOURCE_SET,
            Kind.HEALTH_CHECK,
            Kind.MICROVM_CLUSTER,
            Kind.CLUSTER);

    private final WorkQueue queue = new WorkQueue(ORDER);
    private final Api api;
    private final Wakeups wakeups;
    private final Workloads workloads;
    private final Engine engine;

    public Controllers(Api api, Hosts hosts, ProviderRelease release, boolean servesWorkloads) {
        this.api = api;
        wakeups = new Wakeups(api.store(), queue);
        workloads = new Workloads(api, hosts, release, wakeups, new WorkloadServers(servesWorkloads, api::now));
        api.store().listen((before, after) -> {
            wakeups.changed(before, after);
            if (before != null && after == null) {
                workloads.forget(before);
            }
        });
        MachineFactory factory = new MachineFactory(api);
        Map<Kind, Controller> controllers = new EnumMap<>(Kind.class);
        controllers.put(Kind.MICROVM_MACHINE, new MicrovmMachineController(api, hosts, release));
        controllers.put(Kind.CONFIG, new ConfigController(api));
        controllers.put(Kind.MACHINE, new MachineController(api, workloads));
        controllers.put(Kind.MACHINE_SET, new MachineSetController(api, factory, workloads));
        controllers.put(Kind.DEPLOYMENT, new DeploymentController(api, factory));
        controllers.put(Kind.CONTROL_PLANE, new ControlPlaneController(api, factory, workloads));
        controllers.put(Kind.RESOURCE_SET, new ResourceSetController(api, workloads));
        controllers.put(Kind.HEALTH_CHECK, new HealthCheckController(api, workloads));
        controllers.put(Kind.MICROVM_CLUSTER, new MicrovmClusterController(api, workloads));
        controllers.put(Kind.CLUSTER, new ClusterController(api, workloads));
        engine = new Engine(api, queue, controllers, this::pollForWork);
    }

    private void pollForWork() {
        workloads.lookAtHosts();
        api.timers().takeDue().forEach(cluster -> api.store().find(cluster).ifPresent(wakeups::clusterChanged));
    }

    /** Stops the controllers, and then the servers of their clusters. */
    public synchronized void close() {
        engine.close();
        workloads.servers().close();
    }

    public Engine engine() {
        return engine;
    }

    /** Returns why each object's last pass failed. Any thread may call this. */
    public SortedMap<Key, String> failures() {
        return queue.failures();
    }

    /** Tells the controllers that a microVM has changed on its host. Any thread may call this. */
    public void microvmChanged(String namespace, String id) {
        engine.post(() -> wakeups.microvmChanged(new Key(Kind.MICROVM_MACHINE, namespace, id)));
    }

    /** Gives a cluster a CNI, and tells whether there is such a cluster. */
    public boolean installCni(String namespace, String cluster) {
        Key key = new Key(Kind.CLUSTER, namespace, cluster);
        return engine.call(() -> {
            api.refresh(key);
            return workloads.installCni(key);
        });
    }

    /** Returns an object as the server has it now. Any thread may call this. */
    public Optional<CapiObject> find(Kind kind, String namespace, String name) {
        Key key = new Key(kind, namespace, name);
        return engine.call(() -> {
            api.refresh(key);
            return api.store().find(key);
        });
    }

    /** Injects a fault into a Cluster or a Machine, and returns a task that ends it. Any thread may call either. */
    public Runnable cause(CapiObject target, Trouble trouble) {
        change(target, troubles -> troubles.add(target, trouble));
        return () -> change(target, troubles -> troubles.remove(target, trouble));
    }

    private void change(CapiObject target, Consumer<Troubles> change) {
        engine.call(() -> {
            change.accept(workloads.troubles());
            if (target.is(Kind.CLUSTER)) {
                workloads
                        .servers()
                        .showNodesWithoutMachine(
                                target,
                                workloads.troubles().of(target, Trouble.Sort.NODE_WITHOUT_MACHINE).stream()
                                        .map(Trouble::subject)
                                        .toList());
            }
            wakeups.clusterChanged(target);
            // A connection counts as lost from this moment, even if the test moves the clock before the next pass.
            return api.store().find(Key.clusterOf(target)).map(workloads::connectionTo);
        });
    }
}
