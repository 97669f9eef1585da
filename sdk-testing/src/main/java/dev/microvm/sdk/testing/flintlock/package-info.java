/**
 * Fake flintlock hosts that answer over real gRPC. Begin at {@link FakeFlintlock}; {@link FakeHosts} holds many.
 *
 * <pre>{@code
 * try (FakeFlintlock host = FakeFlintlock.start(); FlintlockClient client = host.client()) {
 *   host.onExec("make", CommandResult.of(0, "built\n")).loseNextReplies(1);
 *   new JobRunner(client).run(job);
 *   assertEquals(List.of(), host.microvms());
 * }
 * }</pre>
 */
@NullMarked
package dev.microvm.sdk.testing.flintlock;

import org.jspecify.annotations.NullMarked;
