/**
 * A Kubernetes API server for tests, in memory and on loopback. Begin at {@link FakeApiServer}.
 *
 * <pre>{@code
 * try (FakeApiServer server = FakeApiServer.builder().addCrds(crds).start();
 *         MicrovmClient client = MicrovmClient.builder().kubeconfigText(server.kubeconfig()).build()) {
 *     server.faults().add(Fault.status(503).onVerb("create").times(2));
 *     client.resources(ResourceTypes.CONFIG_MAP).create(Unstructured.of(ResourceTypes.CONFIG_MAP, "settings"));
 * }
 * }</pre>
 *
 * <p>{@link RealApiServer} runs the real one behind the same {@link ApiServer} interface. Servers may be shared between
 * threads.
 */
@NullMarked
package dev.microvm.sdk.testing.apiserver;

import org.jspecify.annotations.NullMarked;
