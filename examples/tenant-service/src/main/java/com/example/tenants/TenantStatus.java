package com.example.tenants;

import java.util.List;

/**
 * What a tenant is shown.
 *
 * @param phase what the cluster is doing, such as {@code Provisioning}
 * @param ready whether the cluster is as ordered and can run workloads
 * @param readyWorkers how many workers can run workloads
 * @param problems what holds the cluster up and will not pass by itself
 */
public record TenantStatus(String phase, boolean ready, int readyWorkers, List<Problem> problems) {
    /** Copies the problems. */
    public TenantStatus {
        problems = List.copyOf(problems);
    }

    /** A problem, with a stable code that the tenant can quote to support. */
    public record Problem(String code, String summary) {}
}
