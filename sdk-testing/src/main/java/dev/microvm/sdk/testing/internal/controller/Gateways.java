package dev.microvm.sdk.testing.internal.controller;

import dev.microvm.sdk.client.MicrovmClient;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Chooses the gateway for a client. A fake server registers a direct gateway here, which keeps that gateway out of the
 * public signatures of both the server and the simulation.
 */
public final class Gateways {
    private static final Map<Object, Gateway> DIRECT = Collections.synchronizedMap(new IdentityHashMap<>());

    private Gateways() {}

    /** Registers a direct gateway to a server, until {@link #withdraw}. */
    public static void offer(Object server, Gateway gateway) {
        DIRECT.put(server, gateway);
    }

    /** Uses the server's direct gateway, if it has one, in place of this client, until {@link #withdraw}. */
    public static void bypass(MicrovmClient client, Object server) {
        Optional.ofNullable(DIRECT.get(server)).ifPresent(gateway -> DIRECT.put(client, gateway));
    }

    public static void withdraw(Object serverOrClient) {
        DIRECT.remove(serverOrClient);
    }

    public static Gateway of(MicrovmClient client) {
        return DIRECT.getOrDefault(client, new ClientGateway(client));
    }
}
