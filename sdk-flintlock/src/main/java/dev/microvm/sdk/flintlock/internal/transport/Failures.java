package dev.microvm.sdk.flintlock.internal.transport;

import dev.microvm.sdk.model.error.AlreadyExistsException;
import dev.microvm.sdk.model.error.ForbiddenException;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.error.UnauthenticatedException;
import dev.microvm.sdk.model.error.UnavailableException;
import dev.microvm.sdk.model.error.Violation;
import dev.microvm.sdk.model.host.HostAccess;
import dev.microvm.sdk.model.internal.support.text.Summaries;
import dev.microvm.sdk.model.internal.support.time.Durations;
import io.grpc.Status;
import io.grpc.netty.shaded.io.netty.handler.proxy.ProxyConnectException;
import io.grpc.netty.shaded.io.netty.handler.ssl.NotSslRecordException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/**
 * Translates gRPC failures into the SDK's exceptions. The daemon answers UNKNOWN for nearly everything, so the error
 * text is examined too.
 */
public final class Failures {
    private static final Pattern NOT_FOUND = Pattern.compile("microvm spec \\S* not found$");
    private static final Pattern BAD_TOKEN = Pattern.compile("^(could not extract token|invalid auth token)");

    /** The daemon finds a record and then reads it, and fails if a deletion has removed it in between. */
    private static final Pattern CONCURRENT_DELETION = Pattern.compile("failed reading from content store$");

    private static final List<Class<? extends Exception>> WHILE_CONNECTING = List.of(
            Delivery.NoConnection.class,
            ConnectException.class,
            NoRouteToHostException.class,
            UnknownHostException.class,
            SSLHandshakeException.class,
            NotSslRecordException.class);

    private final String endpoint;
    private final @Nullable HostAccess access;

    /** Creates a translator. If {@code access} is given, messages can say which of its settings is wrong. */
    Failures(String endpoint, @Nullable HostAccess access) {
        this.endpoint = endpoint;
        this.access = access;
    }

    /** Tells whether a call failed before there was a connection, so that the host cannot have seen it. */
    public static boolean wasNeverSent(Exception failure) {
        return WHILE_CONNECTING.stream().anyMatch(type -> cause(failure, type).isPresent());
    }

    /** Tells whether the host gave no answer, as opposed to answering that it cannot serve the call just now. */
    public static boolean wasUnanswered(MicrovmException failure) {
        Status.Code code = Status.fromThrowable(failure).getCode();
        return code == Status.Code.UNAVAILABLE
                || code == Status.Code.DEADLINE_EXCEEDED
                || code == Status.Code.CANCELLED
                || code == Status.Code.INTERNAL;
    }

    String lead(Action action) {
        return "Could not " + action + " on " + endpoint + ": ";
    }

    MicrovmException translate(Action action, Status status, Duration timeout) {
        String lead = lead(action);
        String text = Objects.requireNonNullElse(
                status.getDescription(), status.getCode().name());
        List<Violation> violations = action.refusals().apply(text);
        if (!violations.isEmpty()) {
            // Leave out the host's text and the cause that holds it, because the
            // host's YAML parser quotes the metadata.
            return new InvalidException(lead + "the host refused it: " + Summaries.join(violations), violations);
        }
        Exception cause = status.asException();
        return switch (code(status, text)) {
            case NOT_FOUND -> new NotFoundException(lead + "the host has no such microVM", cause);
            case UNAUTHENTICATED -> new UnauthenticatedException(lead + tokenAdvice(), cause);
            case PERMISSION_DENIED -> new ForbiddenException(lead + text, cause);
            case ALREADY_EXISTS -> new AlreadyExistsException(lead + text, cause);
            case INVALID_ARGUMENT -> new InvalidException(lead + text, List.of(), cause);
            case FAILED_PRECONDITION ->
                new MicrovmException(
                        Reason.BAD_REQUEST,
                        lead + text + "; the microVM needs allowGuestAgent and must have reached the state created",
                        cause);
            case UNIMPLEMENTED ->
                new MicrovmException(Reason.UNSUPPORTED, lead + "the host lacks this call" + needs(action), cause);
            case DEADLINE_EXCEEDED ->
                new UnavailableException(lead + "no answer within " + Durations.format(timeout), cause);
            case UNAVAILABLE, CANCELLED -> unreachable(lead, text, cause);
            default -> new MicrovmException(Reason.UNKNOWN, lead + text, cause);
        };
    }

    private static Status.Code code(Status status, String text) {
        if (status.getCode() == Status.Code.INTERNAL && status.getCause() instanceof Delivery.NoConnection) {
            return Status.Code.UNAVAILABLE;
        }
        if (status.getCode() != Status.Code.UNKNOWN) {
            return status.getCode();
        }
        if (NOT_FOUND.matcher(text).find()) {
            return Status.Code.NOT_FOUND;
        }
        if (BAD_TOKEN.matcher(text).find()) {
            return Status.Code.UNAUTHENTICATED;
        }
        return text.startsWith("starting guest-agent")
                        || CONCURRENT_DELETION.matcher(text).find()
                        || status.getCause() instanceof IOException
                ? Status.Code.UNAVAILABLE
                : Status.Code.UNKNOWN;
    }

    private static String needs(Action action) {
        return switch (action.verb()) {
            case "exec" -> "; it needs flintlock v0.13.0 or later, run with --enable-exec-api";
            case "tunnel" -> "; it needs flintlock v0.13.0 or later, run with --enable-ssh-proxy-api";
            case "info" -> "; it needs flintlock v0.15.0 or later";
            default -> "; is it a flintlock host?";
        };
    }

    private String tokenAdvice() {
        if (access == null) {
            return "the host wants a token, and got none or a wrong one";
        }
        return access.token()
                .map(token -> "the host refused the token"
                        + (token.strip().equals(token) ? "" : ", which begins or ends with white space"))
                .orElse("the host wants a token, and none was given");
    }

    private MicrovmException unreachable(String lead, String text, Exception failure) {
        Optional<String> misconfigured = tlsProblem(failure);
        if (misconfigured.isPresent()) {
            return new MicrovmException(Reason.CONFIGURATION, lead + misconfigured.get(), failure);
        }
        String detail = causes(failure)
                .skip(1)
                .map(Throwable::getMessage)
                .filter(Objects::nonNull)
                .reduce((outer, inner) -> inner)
                .orElse(text);
        if (cause(failure, SSLHandshakeException.class).isPresent()
                && (detail.contains("certificate") || detail.contains("unknown_ca"))) {
            boolean had = access == null || access.clientCertificate().isPresent();
            return new UnauthenticatedException(
                    lead
                            + (had
                                    ? "the host refused the client certificate"
                                    : "the host wants a client certificate, and none was given")
                            + " (" + detail + ")",
                    failure);
        }
        if (cause(failure, ProxyConnectException.class).isPresent()) {
            return new UnavailableException(lead + "the proxy did not open a tunnel (" + detail + ")", failure);
        }
        return new UnavailableException(lead + detail + hint(failure), failure);
    }

    private String hint(Exception failure) {
        if (access == null || Status.fromThrowable(failure).getCode() == Status.Code.UNKNOWN) {
            return "";
        }
        if (cause(failure, ConnectException.class).isPresent()
                || cause(failure, UnknownHostException.class).isPresent()) {
            return access.proxy().isPresent() ? " (dialling the proxy)" : "";
        }
        // A plaintext client never gets a connection to a host that requires TLS.
        return access.plaintext() && wasNeverSent(failure)
                ? " (if this persists, the host may want TLS, and plaintext was chosen)"
                : "";
    }

    private static Optional<String> tlsProblem(Exception failure) {
        if (cause(failure, NotSslRecordException.class).isPresent()) {
            return Optional.of("the host does not speak TLS; if it runs with --insecure, choose plaintext");
        }
        if (cause(failure, CertificateExpiredException.class).isPresent()
                || cause(failure, CertificateNotYetValidException.class).isPresent()) {
            return Optional.of("the host's certificate has expired or is not valid yet");
        }
        if (cause(failure, CertPathBuilderException.class).isPresent()
                || cause(failure, CertPathValidatorException.class).isPresent()) {
            return Optional.of("the host's certificate is not signed by a trusted CA; check the CA certificate");
        }
        return cause(failure, CertificateException.class)
                .map(e -> "the host's certificate does not fit this host name (" + e.getMessage() + ")")
                .or(() -> cause(failure, SSLHandshakeException.class)
                        .filter(e -> String.valueOf(e.getMessage()).contains("protocol_version"))
                        .map(e -> "the host does not speak TLS 1.3"));
    }

    private static Optional<Throwable> cause(Throwable failure, Class<? extends Exception> type) {
        return causes(failure).filter(type::isInstance).findFirst();
    }

    private static Stream<Throwable> causes(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).limit(20);
    }
}
