package dev.microvm.sdk.model.internal.kubernetes.meta;

/** Takes an {@code apiVersion} such as {@code apps/v1} apart. */
public final class ApiVersions {
    private ApiVersions() {}

    /** Returns the group, which is empty for the core kinds. */
    public static String group(String apiVersion) {
        return apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
    }

    public static String version(String apiVersion) {
        return apiVersion.substring(apiVersion.indexOf('/') + 1);
    }
}
