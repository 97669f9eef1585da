package dev.microvm.sdk.model.internal.clusterapi.admission;

import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import java.util.List;

/**
 * A webhook's refusal of a request.
 *
 * @param code the HTTP status
 * @param group the API group as the webhook's Status names it
 * @param errors the causes of a 422 Invalid; none for any other status
 * @param reason the webhook's own message
 */
public record Denial(
        int code, String webhook, String group, String kind, String name, List<FieldError> errors, String reason) {
    /** Returns the message as the API server passes it on. */
    public String message() {
        return "admission webhook \"" + webhook + "\" denied the request: " + reason;
    }
}
