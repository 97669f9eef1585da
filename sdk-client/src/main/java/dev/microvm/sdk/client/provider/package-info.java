/**
 * Finds, checks and installs the microVM provider. Begin at {@link dev.microvm.sdk.client.provider.Provider}.
 *
 * <pre>{@code
 * if (!client.provider().status().installed()) {
 *     client.provider().install(Template.read(Path.of("infrastructure-components.yaml")));
 * }
 * client.provider().awaitHealthy(Duration.ofMinutes(5));
 * }</pre>
 */
@NullMarked
package dev.microvm.sdk.client.provider;

import org.jspecify.annotations.NullMarked;
