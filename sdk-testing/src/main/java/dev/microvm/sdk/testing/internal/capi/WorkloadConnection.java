package dev.microvm.sdk.testing.internal.capi;

import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.StatusField;
import dev.microvm.sdk.testing.internal.controller.Api;
import dev.microvm.sdk.testing.internal.controller.ConditionValue;
import dev.microvm.sdk.testing.internal.controller.Draft;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The controllers' connection to a workload cluster's API.
 *
 * @param lostAt when it last worked, if it once did and does no longer
 */
record WorkloadConnection(boolean up, Optional<Instant> lostAt) {
    static final WorkloadConnection UP = new WorkloadConnection(true, Optional.empty());
    static final WorkloadConnection NOT_YET = new WorkloadConnection(false, Optional.empty());

    static final String CLIENT_ERROR = "error getting client: connection to the workload cluster is down";

    /** For this long after the connection is lost, Cluster API leaves what it last saw of the Nodes in place. */
    private static final Duration GRACE_PERIOD = Duration.ofMinutes(5);

    boolean isLost() {
        return lostAt.isPresent();
    }

    boolean hasBeenLostFor(Duration time, Api api, CapiObject member) {
        return lostAt.filter(since -> api.timers().hasCome(since.plus(time), member))
                .isPresent();
    }

    /** Sets the conditions that depend on the workload cluster's API, while that API is unreachable. */
    void reportUnseen(Api api, Draft draft, CapiObject cluster, List<String> types) {
        String awaited = cluster.isTrue(StatusField.INFRASTRUCTURE_PROVISIONED)
                ? "control plane to be initialized"
                : "status.infrastructureReady to be true";
        ConditionValue unseen = lostAt.map(
                        since -> ConditionValue.unknown("ConnectionDown", "Last successful probe at " + since))
                .orElseGet(() -> ConditionValue.unknown("InspectionFailed", "Waiting for Cluster " + awaited));
        boolean keepsOld = isLost() && !hasBeenLostFor(GRACE_PERIOD, api, cluster);
        for (String type : types) {
            draft.condition(
                    type, keepsOld ? ConditionValue.of(draft.object(), type).orElse(unseen) : unseen);
        }
    }
}
