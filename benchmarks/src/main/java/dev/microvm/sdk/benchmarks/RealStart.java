package dev.microvm.sdk.benchmarks;

import dev.microvm.sdk.testing.apiserver.RealApiServer;

/** Prints how long etcd and kube-apiserver take to become ready, with no CRDs. */
final class RealStart {
    private RealStart() {}

    public static void main(String[] args) {
        long start = System.nanoTime();
        RealApiServer server = RealApiServer.start();
        System.out.println(System.nanoTime() - start);
        server.close();
    }
}
