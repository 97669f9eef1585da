/**
 * Creates microVMs on flintlock hosts and runs commands in them, without Kubernetes. Begin at {@link FlintlockClient}.
 *
 * <pre>{@code
 * try (FlintlockClient host = FlintlockClient.connect(access)) {
 *   String uid = host.create(spec.withAllowGuestAgent(true)).uid();
 *   try (Closeable deletion = () -> host.deleteAndWait(uid, Duration.ofMinutes(5))) {
 *     host.awaitGuestAgent(uid, Duration.ofMinutes(2));
 *     System.out.print(host.exec(uid, Command.of("uname", "-a")).stdout());
 *   }
 * }
 * }</pre>
 *
 * <p>Clients may be shared between threads. Calls block. Null arguments are rejected.
 */
@NullMarked
package dev.microvm.sdk.flintlock;

import org.jspecify.annotations.NullMarked;
