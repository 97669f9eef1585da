package dev.microvm.sdk.client.internal.connect;

import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.UnauthenticatedException;
import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.MalformedJsonException;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.Timestamps;
import dev.microvm.sdk.model.internal.support.threads.DaemonThreads;
import dev.microvm.sdk.model.internal.support.time.Deadline;
import dev.microvm.sdk.model.internal.support.time.Durations;
import dev.microvm.sdk.model.internal.support.time.Interruptions;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a kubeconfig's credential plugin. The official client's runner is not used, because it ignores expiry and
 * answers a failure by sending requests anonymously.
 */
final class ExecPlugin {
    private static final Duration TIME_LIMIT = Duration.ofMinutes(2);
    private static final int OUTPUT_LIMIT = 1 << 20;
    private static final int QUOTED_ERROR_LIMIT = 500;

    /** A credential is replaced this long before it expires, so that it is still good when it arrives. */
    private static final Duration EXPIRY_MARGIN = Duration.ofSeconds(10);

    private final Tree exec;
    private final String command;
    private final String execInfo;
    private final Consumer<String> warnings;

    ExecPlugin(KubeconfigFiles.Entry user, KubeconfigFiles.Entry cluster, Consumer<String> warnings) {
        this.warnings = warnings;
        exec = user.body().tree("exec");
        String written = exec.string("command");
        if (written.isEmpty() || exec.string("apiVersion").isEmpty()) {
            throw Misconfigured.because("The kubeconfig's exec plugin needs a command and an apiVersion");
        }
        if (exec.string("interactiveMode").equals("Always")) {
            throw Misconfigured.because("The credential plugin " + written + " needs a terminal, and gets none here");
        }
        // A bare name is looked up on the PATH; anything else is relative to the kubeconfig.
        command = written.contains("/") || written.contains(File.separator)
                ? user.folder().resolve(written).toString()
                : written;
        Tree spec = Tree.builder()
                .put("interactive", false)
                .putUnlessEmpty("cluster", exec.isTrue("provideClusterInfo") ? describe(cluster) : null)
                .build();
        execInfo =
                Json.toText(Tree.of("apiVersion", exec.string("apiVersion"), "kind", "ExecCredential", "spec", spec));
    }

    private static Tree describe(KubeconfigFiles.Entry cluster) {
        Tree.Builder info = Tree.builder();
        for (String key : List.of("server", "tls-server-name", "insecure-skip-tls-verify", "proxy-url")) {
            info.putUnlessEmpty(key, cluster.body().get(key));
        }
        byte[] authority = cluster.pem("certificate-authority").getBytes(StandardCharsets.UTF_8);
        info.putUnlessEmpty("certificate-authority-data", Base64.getEncoder().encodeToString(authority));
        for (Tree extension : cluster.body().trees("extensions")) {
            if (extension.string("name").equals("client.authentication.k8s.io/exec")) {
                info.put("config", extension.get("extension"));
            }
        }
        return info.build();
    }

    Identity run() {
        Process process = start();
        Deadline deadline = Deadline.after(TIME_LIMIT);
        try {
            process.getOutputStream().close();
            FutureTask<byte[]> output = inBackground(() -> readOutput(process));
            FutureTask<String> errors = inBackground(() -> passOnErrors(process));
            if (!process.waitFor(deadline.remaining().toNanos(), TimeUnit.NANOSECONDS)) {
                throw new TimeoutException();
            }
            if (process.exitValue() != 0) {
                String quoted = errors.get(deadline.remaining().toNanos(), TimeUnit.NANOSECONDS);
                throw failed(
                        "exited with status " + process.exitValue() + (quoted.isBlank() ? "" : ": " + quoted.strip()),
                        null);
            }
            return identityIn(output.get(deadline.remaining().toNanos(), TimeUnit.NANOSECONDS));
        } catch (InterruptedException e) {
            throw Interruptions.restore(e, "running the credential plugin " + command);
        } catch (TimeoutException e) {
            throw failed("did not finish in " + Durations.format(TIME_LIMIT), e);
        } catch (IOException | ExecutionException e) {
            throw failed("could not be read", e);
        } finally {
            process.destroyForcibly();
        }
    }

    private Process start() {
        List<String> line = new ArrayList<>(List.of(command));
        exec.list("args").forEach(argument -> line.add(String.valueOf(argument)));
        ProcessBuilder builder = new ProcessBuilder(line);
        for (Tree variable : exec.trees("env")) {
            builder.environment().put(variable.string("name"), Objects.toString(variable.get("value"), ""));
        }
        builder.environment().put("KUBERNETES_EXEC_INFO", execInfo);
        try {
            return builder.start();
        } catch (IOException e) {
            throw failed(("could not be started. " + exec.string("installHint")).strip(), e);
        }
    }

    /** Reads a stream on a thread of its own, so that a full pipe cannot stop the plugin. */
    private static <T> FutureTask<T> inBackground(Callable<T> reading) {
        FutureTask<T> task = new FutureTask<>(reading);
        DaemonThreads.create("microvm-credential-plugin", task).start();
        return task;
    }

    private static byte[] readOutput(Process process) throws IOException {
        try (InputStream stream = process.getInputStream()) {
            return stream.readNBytes(OUTPUT_LIMIT);
        }
    }

    /**
     * Forwards the plugin's standard error as it arrives, and returns the start of it. It does not wait for whole
     * lines, because a prompt, such as that of a device-code login, may have no line end.
     */
    private String passOnErrors(Process process) throws IOException {
        StringBuilder start = new StringBuilder();
        char[] buffer = new char[8192];
        try (Reader errors = process.errorReader(StandardCharsets.UTF_8)) {
            for (int total = 0, count; total < OUTPUT_LIMIT && (count = errors.read(buffer)) >= 0; total += count) {
                start.append(buffer, 0, Math.min(count, QUOTED_ERROR_LIMIT - start.length()));
                new String(buffer, 0, count)
                        .lines()
                        .filter(line -> !line.isBlank())
                        .forEach(line -> warnings.accept("The credential plugin " + command + " says: " + line));
            }
        }
        return start.toString();
    }

    private Identity identityIn(byte[] output) {
        try {
            Tree credential = Json.readTree(output);
            if (!credential.string("kind").equals("ExecCredential")
                    || !credential.string("apiVersion").equals(exec.string("apiVersion"))) {
                throw failed("did not print an ExecCredential of " + exec.string("apiVersion"), null);
            }
            Tree status = credential.tree("status");
            String token = status.string("token");
            String certificate = status.string("clientCertificateData");
            String key = status.string("clientKeyData");
            if (certificate.isEmpty() != key.isEmpty() || (token.isEmpty() && certificate.isEmpty())) {
                throw failed("printed neither a token nor a certificate with its key", null);
            }
            String expiry = status.string("expirationTimestamp");
            return new Identity(
                    token.isEmpty() ? "" : Identity.bearer(token, "The output of " + command),
                    certificate,
                    key,
                    expiry.isEmpty()
                            ? Instant.MAX
                            : Timestamps.parse(expiry)
                                    .orElseThrow(() -> failed("printed an unreadable expirationTimestamp", null))
                                    .minus(EXPIRY_MARGIN));
        } catch (MalformedJsonException e) {
            throw failed("printed something unreadable: " + e.getMessage(), e);
        }
    }

    private MicrovmException failed(String what, @Nullable Exception cause) {
        return new UnauthenticatedException("The credential plugin " + command + " " + what, cause);
    }
}
