/** Gives each tenant a Kubernetes cluster of microVMs. Begin at {@link com.example.tenants.TenantClusters}. */
@NullMarked
package com.example.tenants;

import org.jspecify.annotations.NullMarked;
