package dev.microvm.sdk.client.internal.http;

import dev.microvm.sdk.model.error.AlreadyExistsException;
import dev.microvm.sdk.model.error.ConflictException;
import dev.microvm.sdk.model.error.ForbiddenException;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.error.OutcomeUnknownException;
import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.error.UnauthenticatedException;
import dev.microvm.sdk.model.error.UnavailableException;
import dev.microvm.sdk.model.error.Violation;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.text.Summaries;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns the server's refusals into typed exceptions. */
public final class Refusals {
    static final String MAY_HAVE_WRITTEN = ". The write may or may not have happened";

    /** Matches a field name in a strict decoding error. */
    private static final Pattern STRICT = Pattern.compile("(unknown|duplicate) field \\\\?\"([^\"\\\\]*)\\\\?\"");

    /** Matches a field name in server-side apply's error for an unknown field. */
    private static final Pattern UNDECLARED = Pattern.compile("(?:^|\\s)\\.(\\S+): field not declared in schema");

    /** Matches the whole patched object, which the server quotes when it cannot decode a patch. */
    private static final Pattern QUOTED_OBJECT =
            Pattern.compile("Invalid value: \"(?:\\{|map\\[)(?:[^\"\\\\]++|\\\\.)*+\": ");

    /** Matches server-side apply's errors for a wrong type or encoding. The status is 500, but nothing is stored. */
    private static final Pattern UNREADABLE_APPLY = Pattern.compile(
            "^failed to (?:create typed patch object|convert (?:new|merged) object|convert to unversioned)|illegal base64 data");

    private Refusals() {}

    /** Reads an answer that is not a success. {@code status} is empty unless the body was a Status object. */
    public static MicrovmException toException(Request request, int code, Tree status) {
        String whole = textOf(status);
        List<Violation> unknownFields = unknownFields(whole);
        if (!unknownFields.isEmpty()) {

            return new InvalidException(request.cannot() + Summaries.join(unknownFields), unknownFields);
        }
        String said = SecretEchoes.shown(request, whole);
        String message = request.cannot() + (said.isEmpty() ? "the server answered with HTTP status " + code : said);
        String reason = status.string("reason");
        return switch (code) {
            case 400 -> new MicrovmException(Reason.BAD_REQUEST, message);
            case 401 -> new UnauthenticatedException(message);
            case 403 -> new ForbiddenException(message);
            case 404 ->
                namesAnObject(status)
                        ? new NotFoundException(message)
                        : new KindNotServedException(message
                                + " (is its CRD installed, and in this version? The path is " + request.path() + ")");
            case 405, 406, 415 -> new MicrovmException(Reason.UNSUPPORTED, message);
            case 409 ->
                reason.equals("AlreadyExists") ? new AlreadyExistsException(message) : new ConflictException(message);
            case 410 -> new MicrovmException(Reason.EXPIRED, message);
            case 422 -> invalid(request, message, causes(request, status));
            case 429 -> new UnavailableException(message);
            default ->
                code >= 500
                        ? serverFailure(request, code, status, message)
                        : new MicrovmException(reason.isEmpty() ? Reason.UNKNOWN : Reason.of(reason), message);
        };
    }

    private static MicrovmException serverFailure(Request request, int code, Tree status, String message) {
        String said = status.string("message");
        if (UNREADABLE_APPLY.matcher(said).find()) {
            return new InvalidException(message, List.of());
        }
        if (causes(request, status).stream().anyMatch(cause -> cause.code().equals("ResourceVersionTooLarge"))) {
            // The server was restored to an earlier state, so it does not know the client's resource version.
            return new MicrovmException(Reason.EXPIRED, message);
        }
        // Only these two failures occur before the write is stored. A 503 without a Status may come from a proxy that
        // had already forwarded the write.
        boolean turnedAway = (code == 503 && !status.isEmpty()) || said.contains("failed calling webhook");
        return request.writes() && !turnedAway ? outcomeUnknown(message, null) : new UnavailableException(message);
    }

    static OutcomeUnknownException outcomeUnknown(String message, @Nullable Exception cause) {
        return new OutcomeUnknownException(message + MAY_HAVE_WRITTEN, cause);
    }

    private static String textOf(Tree statusOrCause) {
        return QUOTED_OBJECT.matcher(statusOrCause.string("message")).replaceAll("");
    }

    private static boolean namesAnObject(Tree status) {
        return !status.string("details", "name").isEmpty();
    }

    private static InvalidException invalid(Request request, String message, List<Violation> causes) {
        // Redaction removed the field names from the message, along with anything else that might be a Secret's value.
        boolean lacksFields = request.sendsSecret() && !causes.isEmpty();
        return new InvalidException(lacksFields ? request.cannot() + Summaries.join(causes) : message, causes);
    }

    private static List<Violation> causes(Request request, Tree status) {
        return status.trees("details", "causes").stream()
                .map(cause -> Violation.of(
                        cause.string("field"), cause.string("reason"), SecretEchoes.shown(request, textOf(cause))))
                .toList();
    }

    private static List<Violation> unknownFields(String said) {
        List<Violation> found = new ArrayList<>();
        int start = said.lastIndexOf("strict decoding error:");
        if (start >= 0) {
            STRICT.matcher(said.substring(start))
                    .results()
                    .forEach(match -> found.add(Violation.of(
                            match.group(2),
                            match.group(1).equals("unknown") ? "UnknownField" : "DuplicateField",
                            match.group(1) + " field")));
        }
        UNDECLARED
                .matcher(said)
                .results()
                .forEach(match -> found.add(Violation.of(match.group(1), "UnknownField", "unknown field")));
        return found;
    }
}
