package dev.microvm.sdk.flintlock;

import dev.microvm.sdk.model.host.HostAccess;

/**
 * Opens a client for a host. Code that takes one can be given {@code FlintlockClient::connect} in production, and a
 * connector to fake hosts in tests.
 */
@FunctionalInterface
public interface FlintlockConnector {
    /** Returns a new client, which the caller closes. It does not block on the network. */
    FlintlockClient connect(HostAccess access);
}
