package dev.microvm.sdk.client.internal.http;

import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.Reason;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One call to the API server.
 *
 * @param verb what is being done, as in "create"
 * @param kind what sort of thing it is done to, as in "Machine"
 * @param target the namespace and name, or as much of them as there is
 * @param path already escaped
 * @param body null for a read
 * @param warnings receives the text of each Warning header
 */
public record Request(
        String verb,
        String kind,
        String target,
        String path,
        Map<String, String> query,
        @Nullable Body body,
        Consumer<String> warnings) {
    public static final String JSON = "application/json";

    /**
     * What a write sends.
     *
     * @param repeatable whether the write is idempotent, and so safe to retry
     */
    public record Body(String method, String contentType, String json, boolean repeatable) {
        @Override
        public String toString() {
            return method + " " + contentType;
        }
    }

    /** Tells whether the request can change what the server stores. */
    boolean writes() {
        return body != null && !query.containsKey("dryRun");
    }

    /** Tells whether the answer may quote the values of a Secret. */
    boolean sendsSecret() {
        return body != null && !verb.equals("delete") && kind.equals("Secret");
    }

    boolean repeatable() {
        return body == null || body.repeatable();
    }

    /** Returns the failure for a reply that claims success and is not what was asked for. */
    public MicrovmException unexpectedReply(String why) {
        return writes()
                ? Refusals.outcomeUnknown(cannot() + why, null)
                : new MicrovmException(Reason.UNKNOWN, cannot() + why);
    }

    /** Returns the prefix of an error message about this request. */
    String cannot() {
        return "Cannot " + this + ": ";
    }

    @Override
    public String toString() {
        boolean collection = verb.equals("list") || verb.equals("watch");
        String what = collection ? kind + " objects" + (target.isEmpty() ? "" : " in") : kind;
        return (verb + " " + what + " " + target).strip();
    }
}
