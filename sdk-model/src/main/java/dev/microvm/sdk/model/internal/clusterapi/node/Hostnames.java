package dev.microvm.sdk.model.internal.clusterapi.node;

/** How a guest gets its hostname, which kubeadm makes the name of its Node. */
public final class Hostnames {
    /** The id of the validator's rule against machines that share a hostname. */
    public static final String RULE = "hostname";

    private Hostnames() {}

    /**
     * Returns the hostname. The provider gives cloud-init the MicrovmMachine's name, and cloud-init treats everything
     * after the first dot as the domain.
     */
    public static String of(String microvmMachineName) {
        int dot = microvmMachineName.indexOf('.');
        return dot < 0 ? microvmMachineName : microvmMachineName.substring(0, dot);
    }
}
