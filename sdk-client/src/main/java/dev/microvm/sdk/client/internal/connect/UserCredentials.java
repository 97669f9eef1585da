package dev.microvm.sdk.client.internal.connect;

import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import okhttp3.Credentials;

/** Reads the credentials of a kubeconfig's user. */
final class UserCredentials {
    /** How long a token or certificate from a file is used before the file is read again, as in client-go. */
    private static final Duration FILE_LIFETIME = Duration.ofMinutes(1);

    private UserCredentials() {}

    static Supplier<Identity> of(KubeconfigFiles.Entry user, KubeconfigFiles.Entry cluster, Consumer<String> warnings) {
        if (!user.body().tree("auth-provider").isEmpty()) {
            throw Misconfigured.because("The kubeconfig's user has an auth-provider, which is not supported:"
                    + " use an exec plugin, or hand the builder an ApiClient");
        }
        Identity written = written(user);
        boolean givesNothing =
                written.authorization().isEmpty() && written.certificatePem().isEmpty();
        // As with kubectl, static credentials take precedence over a plugin.
        return givesNothing && !user.body().tree("exec").isEmpty()
                ? new ExecPlugin(user, cluster, warnings)::run
                : () -> written(user);
    }

    static Identity ofTokenFile(Path file) {
        return new Identity(tokenIn(file), "", "", Instant.now().plus(FILE_LIFETIME));
    }

    static Map<String, List<String>> impersonation(Tree user) {
        Map<String, List<String>> headers = new LinkedHashMap<>();
        if (!user.string("as").isEmpty()) {
            headers.put("Impersonate-User", List.of(user.string("as")));
        }
        if (!user.string("as-uid").isEmpty()) {
            headers.put("Impersonate-Uid", List.of(user.string("as-uid")));
        }
        headers.put("Impersonate-Group", user.strings("as-groups"));
        for (String key : user.tree("as-user-extra").keySet()) {
            headers.put(
                    "Impersonate-Extra-" + URLEncoder.encode(key, StandardCharsets.UTF_8),
                    user.strings("as-user-extra", key));
        }
        return headers;
    }

    private static Identity written(KubeconfigFiles.Entry user) {
        String certificate = user.pem("client-certificate");
        String key = user.pem("client-key");
        if (certificate.isEmpty() != key.isEmpty()) {
            throw Misconfigured.because("The kubeconfig's user needs both a client certificate and its key");
        }
        boolean fromFile = Stream.of("tokenFile", "client-certificate", "client-key")
                .anyMatch(field -> user.path(field).isPresent());
        return new Identity(
                authorization(user), certificate, key, fromFile ? Instant.now().plus(FILE_LIFETIME) : Instant.MAX);
    }

    private static String authorization(KubeconfigFiles.Entry user) {
        Tree body = user.body();
        Optional<Path> tokenFile = user.path("tokenFile");
        boolean hasToken = body.get("token") != null && !"".equals(body.get("token"));
        if (tokenFile.isPresent()) {
            try {
                return tokenIn(tokenFile.get());
            } catch (MicrovmException e) {
                // As with kubectl, the inline token is the fallback if the token file is missing or empty.
                if (!hasToken) {
                    throw e;
                }
            }
        }
        if (hasToken) {
            if (!(body.get("token") instanceof String token)) {
                throw Misconfigured.because("The kubeconfig's token is not a string: put it in quotes");
            }
            return Identity.bearer(token, "The kubeconfig");
        }
        return body.string("username").isEmpty()
                ? ""
                : Credentials.basic(body.string("username"), body.string("password"), StandardCharsets.UTF_8);
    }

    private static String tokenIn(Path file) {
        return Identity.bearer(Misconfigured.readFile(file, "token file"), "The token file " + file);
    }
}
