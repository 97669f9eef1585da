package com.example.tenants;

import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.core.io.Resource;

/**
 * The settings under {@code tenants}.
 *
 * @param kubeconfig the management cluster's kubeconfig, or null to connect as kubectl would
 * @param platform a blueprint file with what all clusters share: hosts, kernel, control plane and CNI
 * @param endpointRange free addresses in the machines' network, of which each cluster's API gets one
 * @param rootImages the image for each Kubernetes version that is on offer
 * @param timeout how long one change to a cluster is followed
 */
@ConfigurationProperties("tenants")
record TenantProperties(
        @Nullable String kubeconfig,
        Resource platform,
        String endpointRange,
        Map<String, String> rootImages,
        Duration timeout) {}
