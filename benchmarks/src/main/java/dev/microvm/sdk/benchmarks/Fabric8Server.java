package dev.microvm.sdk.benchmarks;

import io.fabric8.kubernetes.client.server.mock.KubernetesCrudDispatcher;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import io.fabric8.mockwebserver.Context;
import io.fabric8.mockwebserver.MockWebServer;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.logging.Level;
import java.util.logging.Logger;

/** fabric8's mock server in CRUD mode. It has a class to itself, so that no other server's cold start loads its parts. */
final class Fabric8Server {
    /** fabric8 logs each request, which should not count against it. Held, or the setting would be collected. */
    private static final Logger LOG = Logger.getLogger("io.fabric8");

    private Fabric8Server() {}

    static PlainHttp start() {
        LOG.setLevel(Level.WARNING);
        KubernetesMockServer server = new KubernetesMockServer(
                new Context(), new MockWebServer(), new HashMap<>(), new KubernetesCrudDispatcher(), false);
        server.init(InetAddress.getLoopbackAddress(), 0);
        return new PlainHttp("http://127.0.0.1:" + server.getPort(), "", null, server::destroy);
    }
}
