package dev.microvm.sdk.client.host;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import org.immutables.value.Value;

/** A microVM that would still be on an abandoned host if that came back. */
@Value.Immutable
@ValueStyle
abstract class AbstractAbandonedMicrovm {

    /** Returns its namespace on the host. */
    public abstract String namespace();

    /** Returns its id on the host, which was the name of its MicrovmMachine. */
    public abstract String id();

    /** Returns the uid by which the host deletes it. */
    public abstract String uid();
}
