package dev.microvm.sdk.testing.internal.capi;

/** What a workload cluster's API shows of one Machine's Node. */
enum NodeState {
    /** No running Node has the Machine's provider id. */
    ABSENT,
    /** The Node is there, but the cluster has no CNI. */
    NOT_READY,
    READY
}
