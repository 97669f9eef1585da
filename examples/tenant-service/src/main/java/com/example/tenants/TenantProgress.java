package com.example.tenants;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.cluster.ClusterPhase;
import dev.microvm.sdk.client.cluster.ClusterStatus;
import dev.microvm.sdk.client.resource.Watch;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.stereotype.Component;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;

/** Follows all clusters with one watch, which feeds the metrics and the tenants' status streams. */
@Component
class TenantProgress implements AutoCloseable {
    private final Map<String, ClusterStatus> latest = new ConcurrentHashMap<>();
    private final Map<SseEmitter, String> viewers = new ConcurrentHashMap<>();
    private final MeterRegistry meters;
    private final Watch watch;

    TenantProgress(MicrovmClient client, MeterRegistry meters) {
        this.meters = meters;
        this.watch = client.clusters().watchInAllNamespaces(this::changed);
    }

    /** Returns a stream of a tenant's statuses, which ends once the cluster is ready or gone. */
    synchronized SseEmitter stream(String tenant) {
        SseEmitter viewer = new SseEmitter(Duration.ofHours(1).toMillis());
        viewers.put(viewer, tenant);
        viewer.onCompletion(() -> viewers.remove(viewer));
        Optional.ofNullable(latest.get(tenant)).ifPresent(status -> send(viewer, status));
        return viewer;
    }

    private synchronized void changed(ClusterStatus status) {
        if (!TenantClusters.isOfTenant(status)) {
            return;
        }
        ClusterPhase phase = status.phase();
        if (phase.equals(ClusterPhase.ABSENT)) {
            latest.remove(status.name());
        } else {
            latest.put(status.name(), status);
            if (meters.find("tenants.clusters").tag("phase", phase.value()).gauge() == null) {
                Gauge.builder("tenants.clusters", () -> count(phase))
                        .tag("phase", phase.value())
                        .register(meters);
            }
        }
        viewers.forEach((viewer, tenant) -> {
            if (tenant.equals(status.name())) {
                send(viewer, status);
            }
        });
    }

    private long count(ClusterPhase phase) {
        return latest.values().stream()
                .filter(status -> status.phase().equals(phase))
                .count();
    }

    private void send(SseEmitter viewer, ClusterStatus status) {
        try {
            viewer.send(status);
            if (status.ready() || status.phase().equals(ClusterPhase.ABSENT)) {
                viewer.complete();
            }
        } catch (IOException | IllegalStateException viewerHasLeft) {
            viewers.remove(viewer);
        }
    }

    @Override
    public void close() {
        watch.close();
    }
}
