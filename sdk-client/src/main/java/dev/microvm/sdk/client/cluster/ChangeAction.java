package dev.microvm.sdk.client.cluster;

/** What a change does to its object. Later releases may add actions. */
public final class ChangeAction {
    /** The object is made. */
    public static final ChangeAction CREATE = new ChangeAction("create");

    /** Some of its fields change. */
    public static final ChangeAction UPDATE = new ChangeAction("update");

    /** It is deleted, or only given up if another cluster shares it. */
    public static final ChangeAction DELETE = new ChangeAction("delete");

    private final String value;

    private ChangeAction(String value) {
        this.value = value;
    }

    /** Returns the name, such as {@code create}. */
    public String value() {
        return value;
    }

    @Override
    public String toString() {
        return value;
    }
}
