package dev.microvm.sdk.model.host;

import dev.microvm.sdk.model.internal.support.style.ValueStyle;
import java.util.Map;
import org.immutables.value.Value;

/** The kernel of a microVM, as a file in an OCI image. */
@Value.Immutable
@ValueStyle
abstract class AbstractKernelSpec {
    /** Returns a kernel with the provider's default arguments. */
    public static KernelSpec of(String image, String filename) {
        return KernelSpec.builder().image(image).filename(filename).build();
    }

    /** Returns the image, with its registry and a tag or digest. Hosts have no default for either. */
    public abstract String image();

    /** Returns the path of the kernel in the image, such as {@code boot/vmlinux}. */
    public abstract String filename();

    /** Returns arguments that replace the provider's defaults by key. An empty value gives a bare key. */
    public abstract Map<String, String> cmdline();

    /** Tells whether the host describes the interfaces to the guest, as a static address needs. The default is true. */
    @Value.Default
    public boolean addNetworkConfig() {
        return true;
    }
}
