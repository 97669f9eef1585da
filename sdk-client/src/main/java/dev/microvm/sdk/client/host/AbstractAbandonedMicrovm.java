package dev.microvm.sdk.client.host;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import org.immutables.value.Value;

/** A microVM that was left on an abandoned host, and would still be there if the host came back. */
@Value.Immutable
@ValueStyle
abstract class AbstractAbandonedMicrovm {

    /** Returns the microVM's namespace on the host. */
    public abstract String namespace();

    /** Returns the microVM's id on the host, which was the name of its MicrovmMachine. */
    public abstract String id();

    /** Returns the uid that is needed to delete the microVM from the host. */
    public abstract String uid();
}
