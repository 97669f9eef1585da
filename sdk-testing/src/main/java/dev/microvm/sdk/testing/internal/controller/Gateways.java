package dev.microvm.sdk.testing.internal.controller;

import dev.microvm.sdk.client.MicrovmClient;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Finds the shortest way to a server. A fake server offers its own here, which keeps that way out of the public signatures of both
 * the server and the simulation.
 */
public final class Gateways {
    private static final Map<Object, Gateway> DIRECT = Collections.synchronizedMap(new IdentityHashMap<>());

    private Gateways() {}

    /** Offers a direct way to a server, until {@link #withdraw}. */
    public static void offer(Object server, Gateway gateway) {
        DIRECT.put(server, gateway);
    }

    /** Lets the direct way to a server, if it has one, stand in for a client of that server, until {@link #withdraw}. */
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
