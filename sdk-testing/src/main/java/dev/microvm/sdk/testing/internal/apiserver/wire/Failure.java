package dev.microvm.sdk.testing.internal.apiserver.wire;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import dev.microvm.sdk.model.internal.kubernetes.meta.GoText;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Ends a request with a Status, worded as the real server words it. */
public final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int code;
    private final String reason;
    private final transient @Nullable Tree details;
    private final String continueToken;

    public Failure(int code, String reason, String message, @Nullable Tree details) {
        this(code, reason, message, details, "");
    }

    private Failure(int code, String reason, String message, @Nullable Tree details, String continueToken) {
        super(message, null, false, false);
        this.code = code;
        this.reason = reason;
        this.details = details;
        this.continueToken = continueToken;
    }

    public static Failure badRequest(String message) {
        return new Failure(400, "BadRequest", message, null);
    }

    public static Failure notFound(GroupName resource, String name) {
        return new Failure(404, "NotFound", resource + " " + GoText.quote(name) + " not found", resource.details(name));
    }

    public static Failure alreadyExists(GroupName resource, String name) {
        return new Failure(
                409, "AlreadyExists", resource + " " + GoText.quote(name) + " already exists", resource.details(name));
    }

    public static Failure conflict(GroupName resource, String name, String why) {
        String message = "Operation cannot be fulfilled on " + resource + " " + GoText.quote(name) + ": " + why;
        return new Failure(409, "Conflict", message, resource.details(name));
    }

    public static Failure forbidden(GroupName resource, String name, String why) {
        String subject = name.isEmpty() ? resource.toString() : resource + " " + GoText.quote(name);
        return new Failure(403, "Forbidden", subject + " is forbidden: " + why, resource.details(name));
    }

    public static Failure invalid(GroupName kind, String name, List<FieldError> errors) {
        String message = kind + " " + GoText.quote(name) + " is invalid: " + FieldError.summarize(errors);
        return new Failure(422, "Invalid", message, kind.details(name))
                .withCauses(errors.stream()
                        .map(error -> cause(error.type().reason(), error.message(), error.field()))
                        .toList());
    }

    /** Throws if the options of a request, such as {@code ListOptions}, have errors. */
    public static void checkOptions(String kind, List<FieldError> errors) {
        if (!errors.isEmpty()) {
            throw invalid(new GroupName("meta.k8s.io", kind), "", errors);
        }
    }

    public static Failure methodNotSupported(GroupName resource, String verb) {
        String message = verb + " is not supported on resources of kind " + GoText.quote(resource.toString());
        return new Failure(405, "MethodNotAllowed", message, resource.details(""));
    }

    public static Failure unsupportedMediaType(List<String> accepted) {
        String message = "the body of the request was in an unknown format - accepted media types include: ";
        return new Failure(415, "UnsupportedMediaType", message + String.join(", ", accepted), null);
    }

    /** Reports that a version has expired. A list may continue from the token, but is then no longer consistent. */
    public static Failure expired(String message, String continueToken) {
        return new Failure(410, "Expired", message, null, continueToken);
    }

    public static Failure internal(String why) {
        return new Failure(500, "InternalError", "Internal error occurred: " + why, null)
                .withCauses(List.of(cause("", why, "")));
    }

    /** Makes the 500 that the server returns for an error that it cannot classify. */
    public static Failure unclassified(String message) {
        return new Failure(500, "", message, null);
    }

    /** Says that the real server would do something here that the fake cannot. Clients would retry a 501. */
    public static Failure notImplemented(String what) {
        return new Failure(405, "NotImplemented", "the fake API server does not implement " + what, null);
    }

    /** Makes the server's stock answer for a status code. */
    public static Failure generic(int code) {
        return switch (code) {
            case 400 -> stock(code, "BadRequest", "the server rejected our request for an unknown reason");
            case 401 -> new Failure(code, "Unauthorized", "Unauthorized", null);
            case 403 -> stock(code, "Forbidden", "forbidden");
            case 404 -> stock(code, "NotFound", "the server could not find the requested resource");
            case 405 ->
                stock(code, "MethodNotAllowed", "the server does not allow this method on the requested resource");
            case 409 -> stock(code, "Conflict", "the server reported a conflict");
            case 410 -> stock(code, "Expired", "the resource version is too old");
            case 422 -> stock(code, "Invalid", "the server rejected our request due to an error in our request");
            case 429 ->
                stock(
                        code,
                        "TooManyRequests",
                        "the server has received too many requests and has asked us to try again later");
            case 503 -> stock(code, "ServiceUnavailable", "the server is currently unable to handle the request");
            case 504 ->
                stock(
                        code,
                        "Timeout",
                        "the server was unable to return a response in the time allotted, but may still be processing the request");
            default ->
                code >= 500
                        ? stock(
                                code,
                                "InternalError",
                                "an error on the server has prevented the request from succeeding")
                        : stock(
                                code,
                                "",
                                "the server responded with the status code " + code
                                        + " but did not return more information");
        };
    }

    private static Failure stock(int code, String reason, String message) {
        return new Failure(code, reason, message, Tree.EMPTY);
    }

    public static Tree cause(String reason, String message, String field) {
        return Tree.builder()
                .putUnlessEmpty("reason", reason)
                .put("message", message)
                .putUnlessEmpty("field", field)
                .build();
    }

    public Failure withCauses(List<Tree> causes) {
        return withDetail("causes", causes);
    }

    public Failure withRetryAfter(long seconds) {
        return withDetail("retryAfterSeconds", seconds);
    }

    public Failure withPrefix(String prefix) {
        return new Failure(code, reason, prefix + getMessage(), details);
    }

    private Failure withDetail(String name, Object value) {
        return new Failure(
                code, reason, String.valueOf(getMessage()), (details == null ? Tree.EMPTY : details).with(name, value));
    }

    public int code() {
        return code;
    }

    public Tree status() {
        Tree.Builder status = Tree.builder()
                .put("kind", "Status")
                .put("apiVersion", "v1")
                .put(
                        "metadata",
                        Tree.builder().putUnlessEmpty("continue", continueToken).build())
                .put("status", "Failure")
                .put("message", getMessage())
                .putUnlessEmpty("reason", reason);
        return (details == null ? status : status.put("details", details))
                .put("code", code)
                .build();
    }

    public List<Map.Entry<String, String>> headers() {
        Object retryAfter = details == null ? null : details.get("retryAfterSeconds");
        return retryAfter == null ? List.of() : List.of(Map.entry("Retry-After", retryAfter.toString()));
    }

    public ApiResponse toResponse() {
        return new ApiResponse.Document(code, status(), headers());
    }
}
