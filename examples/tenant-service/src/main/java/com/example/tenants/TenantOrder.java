package com.example.tenants;

/** What a tenant asks for. The cluster itself is the only record of it. */
record TenantOrder(String kubernetesVersion, int workers) {}
