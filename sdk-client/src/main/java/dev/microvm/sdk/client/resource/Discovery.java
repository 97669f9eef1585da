package dev.microvm.sdk.client.resource;

import dev.microvm.sdk.model.ResourceType;
import dev.microvm.sdk.model.Unstructured;
import java.util.List;
import java.util.Optional;

/**
 * Discovers the server's API groups, versions and kinds. Every call blocks, and nothing is cached.
 *
 * <p>This interface is for calling and mocking, not for implementing: later releases may add to it.
 */
public interface Discovery {
    /** Returns the server's release, such as {@code v1.34.3}. */
    String serverVersion();

    /** Returns the names of the API groups, apart from the core group, whose name is empty. */
    List<String> groups();

    /** Returns the versions of an API group, preferred first, or an empty list if the server lacks the group. */
    List<String> versions(String group);

    /** Returns the kinds of an API version such as {@code apps/v1}, or an empty list if the server lacks it. */
    List<ResourceType<Unstructured>> types(String apiVersion);

    /** Returns one kind, with its plural and scope, if the server has it. */
    Optional<ResourceType<Unstructured>> findType(String apiVersion, String kind);
}
