package dev.microvm.sdk.testing.internal.capi;

/** What a workload cluster's API shows of one Machine's Node. */
enum NodeState {
    /** No Node has ever had the Machine's provider id. */
    NOT_JOINED,
    /** The Machine had a Node, which someone has deleted. */
    DELETED,
    /** The Node is there, but its kubelet has stopped reporting. */
    UNREACHABLE,
    /** The Node is not Ready, because the cluster has no CNI that works on it. */
    NO_NETWORK,
    /** The Node is not Ready, because a test has asked for that. */
    RUNTIME_DOWN,
    READY;

    boolean exists() {
        return this != NOT_JOINED && this != DELETED;
    }
}
