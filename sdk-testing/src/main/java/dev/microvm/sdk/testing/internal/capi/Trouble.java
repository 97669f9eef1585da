package dev.microvm.sdk.testing.internal.capi;

/**
 * Something that a test has made go wrong inside a workload cluster.
 *
 * @param subject the add-on's source, the Pod or the Node, for the sorts that have one
 * @param detail the add-on's error, or the Pod's disruption budget
 */
public record Trouble(Sort sort, String subject, String detail) {
    /** What goes wrong. The last two happen to a Machine, and the others to a Cluster. */
    public enum Sort {
        API_SERVER_STOPPED,
        ADDON_REJECTED,
        DRAINS_BLOCKED,
        JOINS_BLOCKED,
        NODE_WITHOUT_MACHINE,
        NODE_DELETED,
        NODE_NOT_READY
    }

    public Trouble(Sort sort) {
        this(sort, "", "");
    }
}
