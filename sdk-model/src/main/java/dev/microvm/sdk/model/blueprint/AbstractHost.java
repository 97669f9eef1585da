package dev.microvm.sdk.model.blueprint;

import dev.microvm.sdk.model.host.HostAccess;
import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.util.Optional;
import java.util.OptionalInt;
import org.immutables.value.Value;

/** A machine that runs flintlock, and so can run a cluster's microVMs. */
@Value.Immutable
@ValueStyle
abstract class AbstractHost {
    /** Returns the host that listens at {@code host:port}. */
    public static Host of(String endpoint) {
        return Host.builder().endpoint(endpoint).build();
    }

    /** Returns a host with this access and its endpoint. */
    public static Host of(HostAccess access) {
        return Host.builder().endpoint(access.endpoint()).access(access).build();
    }

    /** Returns where flintlock listens, as {@code host:port}, seen from the provider's Pod. */
    public abstract String endpoint();

    /** Tells whether control-plane machines may run here. The default is true. */
    @Value.Default
    public boolean controlPlaneAllowed() {
        return true;
    }

    /**
     * Returns the token, certificates and proxy from which the cluster's Secrets are rendered. The provider has one TLS
     * identity and one proxy for a whole cluster, so the hosts must agree on those.
     */
    public abstract Optional<HostAccess> access();

    /** Returns how many vCPUs the host has for microVMs. A plan that needs more gets a warning. */
    public abstract OptionalInt vcpu();

    /** Returns how many mebibytes of memory the host has for microVMs. A plan that needs more gets a warning. */
    public abstract OptionalInt memoryMb();
}
