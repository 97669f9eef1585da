package dev.microvm.sdk.client.provider;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.time.Duration;
import java.util.Map;
import org.immutables.value.Value;

/** Settings for one install of the provider. */
@Value.Immutable(singleton = true)
@ValueStyle
abstract class AbstractInstallOptions {
    /** Returns values for the variables in the components file. The process's environment is never read. */
    @Value.Redacted
    public abstract Map<String, String> variables();

    /** Returns how long to wait for the CRDs to be served. The default is one minute. */
    @Value.Default
    public Duration timeout() {
        return Duration.ofMinutes(1);
    }
}
