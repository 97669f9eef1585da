package com.example.tenants;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.cluster.ClusterPhase;
import dev.microvm.sdk.client.cluster.ClusterStatus;
import dev.microvm.sdk.client.cluster.Clusters;
import dev.microvm.sdk.client.cluster.Plan;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.blueprint.WorkerPool;
import dev.microvm.sdk.model.error.MicrovmException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Service;

/**
 * Keeps one cluster for each tenant, in a namespace of its own. All state is in the management cluster, so any replica may make
 * any call, and may be killed at any time.
 */
@Service
class TenantClusters {
    static final String NAMESPACE_PREFIX = "tenant-";

    private static final Logger LOG = LoggerFactory.getLogger(TenantClusters.class);

    private final MicrovmClient client;
    private final ClusterBlueprint platform;
    private final TenantProperties properties;

    TenantClusters(MicrovmClient client, ClusterBlueprint platform, TenantProperties properties) {
        this.client = client;
        this.platform = platform;
        this.properties = properties;
    }

    ClusterHandle cluster(String tenant) {
        return clustersOf(tenant).named(tenant);
    }

    List<ClusterStatus> statuses() {
        return client.clusters().statusesInAllNamespaces().stream()
                .filter(TenantClusters::isOfTenant)
                .toList();
    }

    static boolean isOfTenant(ClusterStatus status) {
        return status.namespace().equals(NAMESPACE_PREFIX + status.name());
    }

    /** Creates, resizes or upgrades a cluster, and returns the first step. A caller who gets no answer repeats the call. */
    Plan put(String tenant, TenantOrder order) {
        ClusterHandle cluster = clustersOf(tenant).apply(blueprint(tenant, order));
        follow(tenant, cluster.whenRunning(properties.timeout()));
        return cluster.lastStep();
    }

    void delete(String tenant) {
        ClusterHandle cluster = cluster(tenant);
        if (!cluster.delete()) {
            cluster.releaseMachinesWithoutMicrovm();
            follow(tenant, cluster.whenDeleted(properties.timeout()));
        }
    }

    /**
     * Continues the work that a crashed replica left unfinished. It is safe to run even if that replica is still alive.
     */
    @Scheduled(fixedDelayString = "${tenants.carry-on-interval}")
    void carryOn() {
        Map<String, ClusterStatus> statuses =
                statuses().stream().collect(Collectors.toMap(ClusterStatus::namespace, status -> status));
        for (Unstructured namespace : client.resources(ResourceTypes.NAMESPACE).list()) {
            if (namespace.name().startsWith(NAMESPACE_PREFIX)) {
                carryOn(namespace.name().substring(NAMESPACE_PREFIX.length()), statuses.get(namespace.name()));
            }
        }
    }

    private void carryOn(String tenant, @Nullable ClusterStatus status) {
        try {
            if (status == null) {
                // This removes the leftovers of a deleted Cluster, and does not touch one that is being created.
                cluster(tenant).awaitDeleted(Duration.ZERO);
            } else if (status.phase().equals(ClusterPhase.DELETING)) {
                cluster(tenant).releaseMachinesWithoutMicrovm();
            } else if (!status.pendingSteps().isEmpty()) {
                cluster(tenant).continueSteps();
            }
        } catch (MicrovmException e) {
            LOG.info("Tenant {} must wait for the next round: {}", tenant, e.getMessage());
        }
    }

    private ClusterBlueprint blueprint(String tenant, TenantOrder order) {
        String rootImage = properties.rootImages().get(order.kubernetesVersion());
        if (rootImage == null) {
            throw new IllegalArgumentException("The Kubernetes versions on offer are "
                    + properties.rootImages().keySet());
        }
        ClusterBlueprint blueprint = platform.toBuilder()
                .name(tenant)
                .kubernetesVersion(order.kubernetesVersion())
                .machine(platform.machine().withRootImage(rootImage))
                .workerPools(List.of(WorkerPool.of("workers", order.workers())))
                .build();
        return blueprint.withControlPlaneEndpoint(
                clustersOf(tenant).allocateEndpoint(tenant, properties.endpointRange()));
    }

    private Clusters clustersOf(String tenant) {
        return client.clusters().inNamespace(NAMESPACE_PREFIX + tenant);
    }

    private static void follow(String tenant, CompletableFuture<ClusterStatus> change) {
        var unused = change.whenComplete(
                (status, failure) -> LOG.info("Tenant {}: {}", tenant, status != null ? status : failure.getMessage()));
    }
}
