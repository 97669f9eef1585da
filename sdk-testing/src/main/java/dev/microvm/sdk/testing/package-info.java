/**
 * In-memory stand-ins for everything that a microVM cluster runs on. Begin at
 * {@link dev.microvm.sdk.testing.MicrovmTest}, or at {@link dev.microvm.sdk.testing.FakeEnvironment} without JUnit.
 *
 * <pre>{@code
 * try (FakeEnvironment fake = FakeEnvironment.start()) {
 *     fake.client().clusters().apply(lab).awaitRunning(Duration.ofSeconds(30));
 *     assertEquals(8, fake.hosts().microvms().size());
 * }
 * }</pre>
 *
 * <p>A fake listens only on loopback, and never dials an address that it finds in an object.
 */
@NullMarked
package dev.microvm.sdk.testing;

import org.jspecify.annotations.NullMarked;
