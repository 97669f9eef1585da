package dev.microvm.sdk.client;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.client.cluster.Clusters;
import dev.microvm.sdk.client.host.Hosts;
import dev.microvm.sdk.client.internal.connect.Connection;
import dev.microvm.sdk.client.internal.connect.Connections;
import dev.microvm.sdk.client.internal.http.Scope;
import dev.microvm.sdk.client.internal.http.Transport;
import dev.microvm.sdk.client.internal.rest.Api;
import dev.microvm.sdk.client.internal.watch.Informers;
import dev.microvm.sdk.client.provider.Provider;
import dev.microvm.sdk.client.resource.Discovery;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.model.Resource;
import dev.microvm.sdk.model.ResourceType;
import dev.microvm.sdk.model.call.CallListener;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.error.UnauthenticatedException;
import dev.microvm.sdk.model.internal.support.call.CallListeners;
import dev.microvm.sdk.model.internal.support.threads.Callbacks;
import dev.microvm.sdk.model.internal.support.time.Durations;
import dev.microvm.sdk.model.internal.support.version.Versions;
import io.kubernetes.client.openapi.ApiClient;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A connection to one management cluster. It may be shared between threads, and an application needs only one for its
 * whole lifetime: tokens are renewed, watches reconnect, and none of its threads keeps the JVM alive.
 *
 * <p>Making a client reads its configuration and runs any credential plugin, but does not call the server. A
 * configuration that is missing or unusable is a {@link MicrovmException} with {@link Reason#CONFIGURATION}, and a
 * plugin that fails is an {@link UnauthenticatedException}. The client never falls back to a default address or an
 * anonymous request.
 *
 * <p>This interface is for calling and mocking, not for implementing: later releases may add to it.
 */
public interface MicrovmClient extends AutoCloseable {
    /**
     * Connects as kubectl would. It uses the files in {@code KUBECONFIG}, or else {@code ~/.kube/config}, or else the
     * Pod's service account.
     */
    static MicrovmClient fromEnvironment() {
        return builder().environment().build();
    }

    /** Connects using the current context of a kubeconfig file. */
    static MicrovmClient fromKubeconfig(Path file) {
        return builder().kubeconfig(file).build();
    }

    /** Connects from inside a Pod, as its service account. */
    static MicrovmClient inCluster() {
        return builder().inCluster().build();
    }

    /** Returns a builder, for the other ways to connect and for settings. */
    static Builder builder() {
        return new Builder();
    }

    /** Returns a handle on whole clusters, in {@link #namespace()}. */
    Clusters clusters();

    /** Returns a handle on the objects of one kind, in {@link #namespace()}. */
    <T extends Resource> Resources<T> resources(ResourceType<T> type);

    /** Returns a handle on the hosts of all clusters, to see their load and to drain them. */
    default Hosts hosts() {
        throw new UnsupportedOperationException();
    }

    /** Returns a handle that checks and installs the microVM provider. */
    Provider provider();

    /** Returns a handle that discovers the server's API groups, versions and kinds. */
    Discovery discovery();

    /**
     * Returns the default namespace of this client's handles. It is the one given to the builder, or else that of the
     * kubeconfig context or the Pod, or else {@code default}.
     */
    String namespace();

    /**
     * Ends every call, wait, watch and cache, and closes the connections. It waits for running listeners as
     * {@link dev.microvm.sdk.client.resource.Watch#close()} does. Later calls throw {@link IllegalStateException}, and
     * unfinished futures fail with it. An {@code ApiClient} that the caller gave stays open.
     */
    @Override
    void close();

    /**
     * Builds a client from a way to connect and optional settings. If several ways to connect are given, the last one
     * wins. A builder is not thread-safe.
     */
    final class Builder {
        private @Nullable Function<Connections, Connection> source;
        private boolean takesContext;
        private boolean takesCredentials;
        private String context = "";
        private String token = "";
        private String caCertificate = "";
        private String namespace = "";
        private String fieldManager = "microvm-sdk";
        private Duration requestTimeout = Duration.ofSeconds(30);
        private int maxAttempts = 5;
        private Duration watchRenewal = Duration.ofMinutes(1);
        private CallListener callListener = call -> {};
        private Consumer<String> warningListener =
                warning -> LoggerFactory.getLogger(MicrovmClient.class).warn("{}", warning);

        private Builder() {
            try {
                Versions.requireSame();
            } catch (LinkageError e) {
                throw new IllegalStateException(Versions.MIXED, e);
            }
        }

        /** Connects as {@link MicrovmClient#fromEnvironment()} does. */
        public Builder environment() {
            return fromConfig(connections -> connections.discover(context));
        }

        /** Connects using a kubeconfig file. It can name a command to run, so it must be one that you trust. */
        public Builder kubeconfig(Path file) {
            return kubeconfigs(List.of(file));
        }

        /**
         * Connects using several kubeconfig files. If more than one defines the same name or a current context, the
         * first wins.
         */
        public Builder kubeconfigs(List<Path> files) {
            List<Path> copy = List.copyOf(files);
            return fromConfig(connections -> connections.ofKubeconfig(copy, context));
        }

        /**
         * Connects using the content of a kubeconfig. It can name a command to run, so it must be one that you trust.
         */
        public Builder kubeconfigText(String text) {
            requireNonNull(text, "text");
            return fromConfig(connections -> connections.ofKubeconfigText(text, context));
        }

        /** Connects as {@link MicrovmClient#inCluster()} does. */
        public Builder inCluster() {
            return from(Connections::inCluster);
        }

        /** Connects to an API server's URL, using the {@link #token} and {@link #caCertificate} if they are set. */
        public Builder server(URI url) {
            String address = url.toString();
            from(unused -> Connections.ofServer(address, token, caCertificate));
            takesCredentials = true;
            return this;
        }

        /**
         * Connects through an {@code ApiClient} of the official Kubernetes client. The SDK does not modify it, and the
         * caller is responsible for renewing its credentials.
         */
        public Builder apiClient(ApiClient apiClient) {
            requireNonNull(apiClient, "apiClient");
            return from(unused -> Connections.borrow(apiClient));
        }

        /** Chooses a context of the kubeconfig, in place of its current one. */
        public Builder context(String name) {
            context = requireText(name, "context");
            return this;
        }

        /** Sets the bearer token for {@link #server}. Without TLS it is sent only to a loopback address. */
        public Builder token(String token) {
            this.token = requireText(token, "token");
            return this;
        }

        /** Sets the PEM CA certificates to trust for {@link #server}, instead of the JVM's trust store. */
        public Builder caCertificate(String pem) {
            caCertificate = requireText(pem, "certificate authority");
            return this;
        }

        /** Sets the default namespace of the client's handles. */
        public Builder namespace(String namespace) {
            this.namespace = Scope.requireSegment(namespace);
            return this;
        }

        /**
         * Sets the name recorded as the owner of written fields, {@code microvm-sdk} by default. Keep it the same
         * across restarts.
         */
        public Builder fieldManager(String name) {
            fieldManager = requireText(name, "field manager");
            return this;
        }

        /** Sets the time that one attempt at a request may take, 30 seconds by default. */
        public Builder requestTimeout(Duration timeout) {
            requestTimeout = requireAtLeast(Duration.ofMillis(1), timeout, "request timeout");
            return this;
        }

        /**
         * Sets the maximum number of attempts for a request that is safe to retry, 5 by default. A value of 1 turns
         * retries off.
         */
        public Builder maxAttempts(int attempts) {
            if (attempts < 1) {
                throw new IllegalArgumentException("A request needs at least 1 attempt, not " + attempts);
            }
            maxAttempts = attempts;
            return this;
        }

        /**
         * Sets how often watches are reopened, every minute by default. A connection that has gone silent is noticed
         * within one and a half times this interval.
         */
        public Builder watchRenewal(Duration interval) {
            watchRenewal = requireAtLeast(Duration.ofSeconds(1), interval, "watch renewal");
            return this;
        }

        /** Sets the listener that sees every request with its outcome and duration. */
        public Builder callListener(CallListener listener) {
            callListener = requireNonNull(listener, "listener");
            return this;
        }

        /**
         * Sets the listener for warnings from the server, an apply or a credential plugin. By default they are logged.
         * The listener must be thread-safe, and anything that it throws is logged.
         */
        public Builder warningListener(Consumer<String> listener) {
            requireNonNull(listener, "listener");
            warningListener = warning -> {
                try {
                    listener.accept(warning);
                } catch (Throwable e) {
                    // The call that caused the warning may have written already, and must not look as if it had failed.
                    LoggerFactory.getLogger(MicrovmClient.class).warn("The warning listener failed", e);
                }
            };
            return this;
        }

        /**
         * Returns a new client, which the caller closes.
         *
         * @throws IllegalStateException if no way to connect was given, or a setting does not go with it
         */
        public MicrovmClient build() {
            if (source == null) {
                throw new IllegalStateException(
                        "Say how to connect: environment, kubeconfig, inCluster, server or apiClient");
            }
            if (!takesContext && !context.isEmpty()) {
                throw new IllegalStateException("A context goes only with a kubeconfig");
            }
            if (!takesCredentials && !(token.isEmpty() && caCertificate.isEmpty())) {
                throw new IllegalStateException("A token or a certificate authority goes only with server(url)");
            }
            Connection connection = source.apply(Connections.ofThisProcess(warningListener));
            Callbacks callbacks = new Callbacks("microvm-callback");
            CallListener calls = callListener;
            Consumer<String> warnings = warningListener;
            Consumer<String> warn = warning -> callbacks.runOffIoThread(() -> warnings.accept(warning));
            Transport transport = new Transport(
                    connection,
                    new Transport.Limits(requestTimeout, maxAttempts, watchRenewal),
                    call -> callbacks.runOffIoThread(
                            () -> CallListeners.tell(calls, call, LoggerFactory.getLogger(MicrovmClient.class)::warn)));
            String home = Stream.of(namespace, connection.namespace())
                    .filter(name -> !name.isEmpty())
                    .findFirst()
                    .orElse("default");
            return new DefaultMicrovmClient(
                    new Api(transport, new Informers(transport, warn, callbacks), home, fieldManager, warn));
        }

        private Builder fromConfig(Function<Connections, Connection> config) {
            from(config);
            takesContext = true;
            return this;
        }

        private Builder from(Function<Connections, Connection> way) {
            source = way;
            takesContext = false;
            takesCredentials = false;
            return this;
        }

        private static String requireText(String text, String what) {
            if (text.isBlank()) {
                throw new IllegalArgumentException("The " + what + " is blank");
            }
            return text;
        }

        private static Duration requireAtLeast(Duration least, Duration given, String what) {
            if (given.compareTo(least) < 0 || given.toDays() >= 1) {
                throw new IllegalArgumentException(
                        "The " + what + " must be from " + Durations.format(least) + " to under a day, not " + given);
            }
            return given;
        }
    }
}
