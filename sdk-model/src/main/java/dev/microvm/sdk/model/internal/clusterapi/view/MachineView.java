package dev.microvm.sdk.model.internal.clusterapi.view;

/** Reads the state of a Machine's Node, its bootstrap data and any pending replacement. */
public record MachineView(CapiObject object) {
    /** Tells whether the Machine had a Node that is gone. Its phase and its reference to the Node stay as they were. */
    public boolean hasLostNode() {
        Condition node = nodeReady();
        return !object.nodeName().isEmpty() && (node.hasReason("NodeDeleted") || node.hasReason("NodeNotFound"));
    }

    public boolean hasNode() {
        return !object.nodeName().isEmpty() && !hasLostNode();
    }

    /** Returns the Node's last known readiness, which Cluster API keeps for 5 minutes after losing the connection. */
    public Condition nodeReady() {
        return Condition.of(object, "NodeReady", "NodeHealthy");
    }

    /** Tells whether the kubelet itself says that it is not ready, as opposed to no longer reporting. */
    public boolean nodeReportsNotReady() {
        Condition node = nodeReady();
        // The older form is False in both cases.
        return node.isFalse() && !(node.newer().isEmpty() && node.message().contains("is Unknown"));
    }

    /** Returns the kubelet's message about why it is not ready, or an empty string. The older form lacks it. */
    public String kubeletMessage() {
        return nodeReady().newer().string("message");
    }

    public String kubeletVersion() {
        return object.string(StatusField.KUBELET_VERSION);
    }

    public boolean hasBootstrapData() {
        return !object.string(MachineField.BOOTSTRAP_SECRET).isEmpty();
    }

    /** Returns the Machine's copy of what its KubeadmConfig says. */
    public Condition bootstrapReady() {
        return Condition.of(object, "BootstrapConfigReady", "BootstrapReady");
    }

    /**
     * Returns the condition for the Node's drain. Its message names the remaining Pods and what blocks their eviction.
     */
    public Condition drain() {
        return Condition.of(object, "DrainingSucceeded");
    }

    /** Tells whether a controller has marked the Machine as not up to date with its owner's spec. */
    public boolean isMarkedOutdated() {
        return Condition.of(object, "UpToDate").isFalse();
    }

    /** Returns a MachineHealthCheck's verdict. A Machine that is still within its startup timeout has none. */
    public Condition healthCheck() {
        return Condition.of(object, "HealthCheckSucceeded");
    }

    /** Returns the request to the owner to replace the Machine, which is False until the owner has done so. */
    public Condition remediation() {
        return Condition.of(object, "OwnerRemediated");
    }

    /** Tells whether the Machine is exempt from remediation by any MachineHealthCheck. */
    public boolean isExemptFromRemediation() {
        return object.isPaused()
                || object.hasAnnotation(Keys.SKIP_REMEDIATION)
                || remediation().hasReason("CannotBeRemediated")
                || (object.owner(Kind.MACHINE_SET).isEmpty()
                        && object.owner(Kind.CONTROL_PLANE).isEmpty());
    }
}
