package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.MicrovmClusterView;
import dev.microvm.sdk.model.internal.clusterapi.view.ProviderField;
import dev.microvm.sdk.model.internal.clusterapi.view.StatusField;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.testing.internal.controller.Api;
import dev.microvm.sdk.testing.internal.controller.Controller;
import dev.microvm.sdk.testing.internal.controller.Draft;
import dev.microvm.sdk.testing.internal.controller.Outcome;
import dev.microvm.sdk.testing.internal.controller.ReconcileException;
import java.time.Duration;
import java.util.Optional;

/** Marks a MicrovmCluster as ready as soon as there is an endpoint. Like the real one, it calls no host. */
record MicrovmClusterController(Api api, Workloads workloads) implements Controller {
    /** Nothing tells the provider that a cluster has stopped answering, so it notices only at its next resync. */
    private static final Duration RESYNC = Duration.ofMinutes(10);

    @Override
    public void reconcile(Draft draft) {
        CapiObject infrastructure = draft.object();
        Optional<CapiObject> owner = infrastructure
                .owner(Kind.CLUSTER)
                .flatMap(name -> api.store().find(Kind.CLUSTER, infrastructure, name));
        if (owner.isEmpty() || infrastructure.isDeleting() || ProviderConventions.skips(infrastructure, owner.get())) {
            return;
        }
        if (lacksEndpoint(infrastructure) && lacksEndpoint(owner.get())) {
            throw new ReconcileException("controlPlaneEndpoint is set on neither the Cluster nor the MicrovmCluster");
        }
        Tree.Builder domains = Tree.builder();
        new MicrovmClusterView(infrastructure)
                .hosts()
                .forEach((host, takesControlPlane) ->
                        domains.put(host, takesControlPlane ? Tree.of("controlPlane", true) : Tree.EMPTY));
        if (!domains.build().isEmpty()) {
            draft.set(StatusField.FAILURE_DOMAINS, domains.build());
        }
        WorkloadConnection connection = workloads.connectionTo(owner.get());
        boolean answers =
                connection.up() || (connection.isLost() && !connection.hasBeenLostFor(RESYNC, api, owner.get()));
        ProviderConventions.report(
                draft.set(ProviderField.READY, true),
                "LoadBalancerAvailable",
                Outcome.waiting("LoadBalancerNotAvailable")
                        .withMessage("control plane load balancer isn't available")
                        .unless(answers));
    }

    private static boolean lacksEndpoint(CapiObject object) {
        return object.endpoint().host().isEmpty() && object.endpoint().port() == 0;
    }
}
