package dev.microvm.sdk.flintlock;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.time.Duration;
import java.util.Optional;
import org.immutables.value.Value;

/** The version and optional services that a flintlock daemon reports. */
@Value.Immutable
@ValueStyle
abstract class AbstractServerInfo {
    /** Returns the release, such as {@code v0.16.0}, or any other version string that the daemon was built with. */
    public abstract String version();

    /** Returns when the daemon was built. The format depends on the build. */
    @Value.Default
    public String buildDate() {
        return "";
    }

    /** Returns the commit that the daemon was built from. */
    @Value.Default
    public String commit() {
        return "";
    }

    /** Returns how long the daemon has been running. */
    @Value.Default
    public Duration uptime() {
        return Duration.ZERO;
    }

    /** Tells whether the daemon runs commands in guests. */
    @Value.Default
    public boolean execEnabled() {
        return false;
    }

    /** Returns where the daemon listens for commands, as it was configured: perhaps {@code 0.0.0.0:9090}. */
    public abstract Optional<String> execAddress();

    /** Tells whether the daemon opens SSH tunnels to guests. */
    @Value.Default
    public boolean sshProxyEnabled() {
        return false;
    }

    /** Returns where the daemon listens for tunnels, as it was configured. */
    public abstract Optional<String> sshProxyAddress();
}
