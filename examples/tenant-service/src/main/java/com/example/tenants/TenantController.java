package com.example.tenants;

import dev.microvm.sdk.client.cluster.ClusterDescription;
import dev.microvm.sdk.client.cluster.ClusterStatus;
import dev.microvm.sdk.client.cluster.Plan;
import dev.microvm.sdk.client.diagnosis.Diagnosis;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.Reason;
import java.util.List;
import java.util.Map;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;

/** The routes. They check no caller's identity, and the answers name hosts: put your own authorization in front. */
@RestController
@RequestMapping("/tenants")
class TenantController {
    private static final Map<Reason, HttpStatus> STATUSES = Map.of(
            Reason.NOT_FOUND, HttpStatus.NOT_FOUND,
            Reason.INVALID, HttpStatus.BAD_REQUEST,
            Reason.CONFLICT, HttpStatus.CONFLICT,
            Reason.UNAVAILABLE, HttpStatus.SERVICE_UNAVAILABLE,
            Reason.OUTCOME_UNKNOWN, HttpStatus.SERVICE_UNAVAILABLE);

    private final TenantClusters clusters;
    private final TenantProgress progress;

    TenantController(TenantClusters clusters, TenantProgress progress) {
        this.clusters = clusters;
        this.progress = progress;
    }

    @GetMapping
    List<ClusterStatus> list() {
        return clusters.statuses();
    }

    @PutMapping("/{tenant}")
    @ResponseStatus(HttpStatus.ACCEPTED)
    Plan put(@PathVariable String tenant, @RequestBody TenantOrder order) {
        return clusters.put(tenant, order);
    }

    @GetMapping("/{tenant}")
    ClusterDescription describe(@PathVariable String tenant) {
        return clusters.cluster(tenant).describe();
    }

    @GetMapping("/{tenant}/blueprint")
    ClusterBlueprint blueprint(@PathVariable String tenant) {
        return clusters.cluster(tenant).blueprint();
    }

    @GetMapping("/{tenant}/diagnosis")
    Diagnosis diagnose(@PathVariable String tenant) {
        return clusters.cluster(tenant).diagnose();
    }

    @GetMapping("/{tenant}/progress")
    SseEmitter progress(@PathVariable String tenant) {
        return progress.stream(tenant);
    }

    @DeleteMapping("/{tenant}")
    @ResponseStatus(HttpStatus.ACCEPTED)
    void delete(@PathVariable String tenant) {
        clusters.delete(tenant);
    }

    @ExceptionHandler
    ProblemDetail failed(MicrovmException e) {
        return ProblemDetail.forStatusAndDetail(
                STATUSES.getOrDefault(e.reason(), HttpStatus.BAD_GATEWAY), e.getMessage());
    }

    @ExceptionHandler
    ProblemDetail refused(IllegalArgumentException e) {
        return ProblemDetail.forStatusAndDetail(HttpStatus.BAD_REQUEST, e.getMessage());
    }
}
