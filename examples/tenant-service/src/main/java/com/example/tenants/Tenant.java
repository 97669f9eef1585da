package com.example.tenants;

/**
 * What a tenant has ordered, as the service's own database would keep it.
 *
 * @param id a DNS label
 * @param apiAddress a free address in the machines' network, for the cluster's API
 * @param kubernetesVersion a version for which the platform has an image, such as {@code v1.33.4}
 * @param workers the number of worker machines
 */
public record Tenant(String id, String apiAddress, String kubernetesVersion, int workers) {
    /** Returns the order with another number of workers. */
    public Tenant resizedTo(int newWorkers) {
        return new Tenant(id, apiAddress, kubernetesVersion, newWorkers);
    }

    /** Returns the order with another version of Kubernetes. */
    public Tenant upgradedTo(String newVersion) {
        return new Tenant(id, apiAddress, newVersion, workers);
    }
}
