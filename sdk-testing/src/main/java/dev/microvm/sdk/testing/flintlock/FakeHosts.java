package dev.microvm.sdk.testing.flintlock;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.flintlock.FlintlockConnector;
import dev.microvm.sdk.flintlock.Microvm;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.host.HostAccess;
import dev.microvm.sdk.model.host.VmProvider;
import dev.microvm.sdk.model.internal.support.net.Endpoint;
import io.grpc.Channel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A set of fake hosts, by endpoint. Any {@code host:port} names an in-process host, which is created on first use; the
 * address is never dialled. Thread-safe.
 */
public final class FakeHosts implements AutoCloseable {
    private final VmProvider firstDefault;
    private final TestAuthority authority = new TestAuthority();
    private final Map<String, FakeFlintlock> hosts = new TreeMap<>();
    private final Map<HostAccess, Channel> links = new ConcurrentHashMap<>();
    private final List<BiConsumer<FakeFlintlock, Microvm>> listeners = new CopyOnWriteArrayList<>();
    private VmProvider defaultProvider;
    private boolean closed;

    private FakeHosts(VmProvider defaultProvider) {
        this.firstDefault = requireNonNull(defaultProvider, "defaultProvider");
        this.defaultProvider = defaultProvider;
    }

    /** Returns hosts whose default provider is Firecracker. */
    public static FakeHosts create() {
        return create(VmProvider.FIRECRACKER);
    }

    /** Returns hosts with this default provider, which {@link #reset} restores. */
    public static FakeHosts create(VmProvider defaultProvider) {
        return new FakeHosts(defaultProvider);
    }

    /** Returns the host with this endpoint, and makes it if this is its first use. */
    public synchronized FakeFlintlock host(String endpoint) {
        Endpoint.problem(endpoint).ifPresent(problem -> {
            throw new IllegalArgumentException("The endpoint \"" + endpoint + "\" " + problem);
        });
        if (closed) {
            throw new IllegalStateException("The fake hosts are closed");
        }
        return hosts.computeIfAbsent(endpoint, name -> {
            FakeFlintlock host = new FakeFlintlock(name, defaultProvider, authority);
            return host.onChange(vm -> listeners.forEach(listener -> listener.accept(host, vm)));
        });
    }

    /** Returns the hosts that have been used, in the order of their endpoints. */
    public synchronized List<FakeFlintlock> all() {
        return List.copyOf(hosts.values());
    }

    /** Returns the microVMs of every host. */
    public List<Microvm> microvms() {
        return all().stream().flatMap(host -> host.microvms().stream()).toList();
    }

    /** Sets the default provider of every host, present and future. */
    public synchronized FakeHosts defaultProvider(VmProvider provider) {
        defaultProvider = requireNonNull(provider, "provider");
        hosts.values().forEach(host -> host.defaultProvider(provider));
        return this;
    }

    /**
     * Notifies a listener of the changes on every host, as {@link FakeFlintlock#onChange} does. The listener survives a
     * reset.
     */
    public FakeHosts onChange(BiConsumer<FakeFlintlock, Microvm> listener) {
        listeners.add(requireNonNull(listener, "listener"));
        return this;
    }

    /** Returns a connector to give the code under test in place of {@code FlintlockClient::connect}. */
    public FlintlockConnector connector() {
        return access ->
                InProcessLink.clientBuilder(access).channel(channel(access)).build();
    }

    /**
     * Returns a channel to the host that {@code access} names, for a client with other settings or a stub of your own.
     * It presents the access's certificates but not its token, and needs no closing.
     *
     * @throws MicrovmException if a setting in {@code access} is unusable
     */
    public Channel channel(HostAccess access) {
        return links.computeIfAbsent(access, key -> new InProcessLink(key, () -> servers(key.endpoint())));
    }

    private synchronized @Nullable HostServers servers(String endpoint) {
        return closed ? null : host(endpoint).servers();
    }

    /**
     * Closes and forgets every host. Clients stay usable, and reach new, empty hosts.
     *
     * @throws AssertionError as {@link FakeFlintlock#close} does
     */
    public void reset() {
        List<FakeFlintlock> old;
        synchronized (this) {
            old = all();
            hosts.clear();
            links.clear();
            defaultProvider = firstDefault;
        }
        List<AssertionError> alarms = new ArrayList<>();
        for (FakeFlintlock host : old) {
            try {
                host.close();
            } catch (AssertionError e) {
                alarms.add(e);
            }
        }
        if (!alarms.isEmpty()) {
            alarms.stream().skip(1).forEach(alarms.get(0)::addSuppressed);
            throw alarms.get(0);
        }
    }

    /**
     * Closes every host.
     *
     * @throws AssertionError as {@link FakeFlintlock#close} does
     */
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        reset();
    }
}
