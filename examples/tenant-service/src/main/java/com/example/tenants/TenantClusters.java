package com.example.tenants;

import com.example.tenants.TenantStatus.Problem;
import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.cluster.ClusterHandle;
import dev.microvm.sdk.client.cluster.ClusterPhase;
import dev.microvm.sdk.client.cluster.ClusterStatus;
import dev.microvm.sdk.client.diagnosis.Cause;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.blueprint.WorkerPool;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Keeps one cluster for each tenant, in a namespace of its own.
 *
 * <p>It holds no state and never waits for a machine, so any replica of the service may make any call, and may be
 * restarted between two of them.
 */
public final class TenantClusters {
    static final String NAMESPACE_PREFIX = "tenant-";

    private final MicrovmClient client;
    private final ClusterBlueprint base;
    private final Map<String, String> rootImages;

    /**
     * Makes the service.
     *
     * @param client stays the caller's to close
     * @param base what all clusters share: hosts, kernel, control plane and CNI
     * @param rootImages the image for each Kubernetes version that is on offer
     */
    public TenantClusters(MicrovmClient client, ClusterBlueprint base, Map<String, String> rootImages) {
        this.client = client;
        this.base = base;
        this.rootImages = Map.copyOf(rootImages);
    }

    /**
     * Provisions, resizes or upgrades a tenant's cluster, whichever its order calls for.
     *
     * @return whether all of the order has been passed on. If not, as in the middle of an upgrade, call again later
     * @throws IllegalArgumentException if the version is not on offer
     * @throws dev.microvm.sdk.model.error.InvalidException if the order cannot work, such as a downgrade
     */
    public boolean reconcile(Tenant tenant) {
        return !client.clusters().apply(blueprintOf(tenant)).hasMoreSteps();
    }

    /** Returns how a tenant's cluster is doing, if there is one. */
    public Optional<TenantStatus> status(String tenantId) {
        ClusterHandle cluster = clusterOf(tenantId);
        ClusterStatus status = cluster.status();
        if (status.phase().equals(ClusterPhase.ABSENT)) {
            return Optional.empty();
        }
        List<Problem> problems = status.ready() ? List.of() : problemsOf(cluster);
        return Optional.of(new TenantStatus(
                status.phase().value(), status.ready(), status.workers().ready(), problems));
    }

    /**
     * Takes the next step of removing a tenant's cluster and namespace.
     *
     * @return whether nothing is left. If not, call again later
     */
    public boolean remove(String tenantId) {
        ClusterHandle cluster = clusterOf(tenantId);
        if (cluster.delete()) {
            return true;
        }
        // The provider would hold these for ever. Should a host have made a microVM for one, the audit finds it.
        cluster.releaseMachinesWithoutMicrovm();
        return false;
    }

    private ClusterBlueprint blueprintOf(Tenant tenant) {
        String rootImage = rootImages.get(tenant.kubernetesVersion());
        if (rootImage == null) {
            throw new IllegalArgumentException("Kubernetes " + tenant.kubernetesVersion() + " is not on offer");
        }
        return base.toBuilder()
                .name(tenant.id())
                .namespace(NAMESPACE_PREFIX + tenant.id())
                .controlPlaneEndpoint(tenant.apiAddress())
                .kubernetesVersion(tenant.kubernetesVersion())
                .machine(base.machine().withRootImage(rootImage))
                .workerPools(List.of(WorkerPool.of("workers", tenant.workers())))
                .build();
    }

    private ClusterHandle clusterOf(String tenantId) {
        return client.clusters().inNamespace(NAMESPACE_PREFIX + tenantId).named(tenantId);
    }

    /** Leaves out each cause's evidence and next step, which are for the platform's operators. */
    private static List<Problem> problemsOf(ClusterHandle cluster) {
        return cluster.diagnose().causes().stream()
                .filter(Cause::stuck)
                .map(cause -> new Problem(cause.code().value(), cause.summary()))
                .toList();
    }
}
