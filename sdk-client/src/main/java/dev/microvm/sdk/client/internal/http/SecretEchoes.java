package dev.microvm.sdk.client.internal.http;

import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Keeps a Secret's values out of messages. The server and its webhooks quote them in more forms than could be removed,
 * so the response to a write of a Secret is reduced to phrases that are known to contain no value.
 */
final class SecretEchoes {
    private static final String NAME = "\"[\\w.:@/-]*\"";
    private static final String FIELD = "(?:\\.[\\w-]+)++";
    private static final Pattern SAFE = Pattern.compile(String.join(
            "|",
            "illegal base64 data at input byte \\d+",
            "cannot unmarshal [a-z]+ into Go struct field [\\w.]+ of type [\\w.\\[\\]]+",
            "(?<=: |^)" + FIELD + ": (?:expected [a-z]+|field not declared in schema)",
            "(?:unknown|duplicate) field " + NAME,
            "(?:secrets|namespaces) " + NAME + " (?:not found|already exists)",
            "User " + NAME + " cannot [a-z]+ resource \"secrets\" in API group \"\"(?: in the namespace " + NAME + ")?",
            "unable to create new content in namespace [\\w-]+ because it is being terminated",
            "exceeded quota: [\\w.-]+",
            "admission webhook " + NAME + " denied the request",
            "failed calling webhook " + NAME,
            "conflicts? with " + NAME,
            "the object has been modified",
            "Precondition failed",
            "field is immutable(?: when `immutable` is set)?",
            "Required value",
            "Too long(?:: may not be more than \\d+ bytes)?",
            "a valid config key must consist of alphanumeric characters, '-', '_' or '\\.'",
            "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or '\\.'",
            "a valid label must be an empty string or consist of alphanumeric characters",
            "Unauthorized"));

    private SecretEchoes() {}

    /** Returns the part of the server's message about a request that is safe to show. */
    static String shown(Request request, String said) {
        if (!request.sendsSecret() || said.isEmpty()) {
            return said;
        }
        String safe =
                SAFE.matcher(said).results().map(MatchResult::group).distinct().collect(Collectors.joining("; "));
        return safe.isEmpty() ? "the server's words are left out, since they may quote the Secret" : safe;
    }
}
