package dev.microvm.sdk.client.internal.http;

import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.UnavailableException;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.Objects;
import java.util.Optional;
import okhttp3.Response;

/**
 * Distinguishes the responses of a gateway that has lost its route from those of the API server behind it. The API
 * server answers in JSON or plain text, never redirects, and puts an Audit-Id on each answer unless something on the
 * way removes it.
 */
final class Gateways {
    private volatile boolean auditIdsArrive;

    /** Returns a failure if the response came from a gateway. {@code status} is empty unless the body was a Status. */
    Optional<MicrovmException> failureIn(Request request, Response response, Tree status) {
        if (response.header("Audit-Id") != null) {
            auditIdsArrive = true;
            return Optional.empty();
        }
        int code = response.code();
        boolean isPage =
                Objects.requireNonNullElse(response.header("Content-Type"), "").contains("html");
        boolean isForeign =
                code == 404 ? isPage || auditIdsArrive : code / 100 == 3 || (response.isSuccessful() && isPage);
        if (!isForeign || !status.isEmpty()) {
            return Optional.empty();
        }
        String message =
                request.cannot() + "a gateway or proxy answered in place of the API server, with HTTP status " + code;
        return Optional.of(
                request.writes() && response.isSuccessful()
                        ? Refusals.outcomeUnknown(message, null)
                        : new UnavailableException(message));
    }
}
