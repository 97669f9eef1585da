package dev.microvm.sdk.testing.flintlock;

import static java.util.Objects.requireNonNull;

import dev.microvm.sdk.flintlock.Command;
import dev.microvm.sdk.flintlock.CommandResult;
import dev.microvm.sdk.flintlock.FlintlockClient;
import dev.microvm.sdk.flintlock.HostCapacity;
import dev.microvm.sdk.flintlock.Microvm;
import dev.microvm.sdk.model.host.HostAccess;
import dev.microvm.sdk.model.host.VmProvider;
import dev.microvm.sdk.model.internal.support.tls.KeyedChain;
import dev.microvm.sdk.model.internal.support.tls.Pem;
import io.grpc.Status;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * One flintlock host in memory, in process or on a loopback port. It starts no hypervisor and no process.
 *
 * <p>It reproduces the daemon's status codes, messages and defaults, and drops the same fields. It accepts what the
 * daemon accepts, but a request that would harm a real host makes {@link #close()} throw an {@code AssertionError}.
 * Every method may be called at any time and from any thread, and those that change a setting return this host.
 *
 * <p>It differs from a real host in these ways. States change at once unless they are held, so a microVM that cannot
 * start is failed at once and not after 18 minutes, unless you call {@link #retryWithBackoff}. Every image, kernel file
 * and bridge exists until you remove it. In process, the certificates in a {@link HostAccess} are verified but nothing
 * is encrypted, host names are not compared, and a host that does not require TLS accepts clients with or without TLS.
 */
public final class FakeFlintlock implements AutoCloseable {
    private final HostSettings settings = new HostSettings();
    private final Alarms alarms = new Alarms();
    private final List<Consumer<Microvm>> listeners = new CopyOnWriteArrayList<>();
    private final VmStore store = new VmStore(settings, vm -> listeners.forEach(listener -> listener.accept(vm)));
    private final Guests guests = new Guests(store, settings, alarms);
    private final Gatekeeper gatekeeper = new Gatekeeper(settings);
    private final HostServers servers;

    FakeFlintlock(String endpoint, VmProvider defaultProvider, TestAuthority authority) {
        settings.defaultProvider = defaultProvider;
        listeners.add(vm -> guests.endCallsIfGone(vm.uid()));
        this.servers = new HostServers(
                endpoint,
                authority,
                gatekeeper,
                () -> List.of(
                        new MicrovmService(store, settings, alarms, this::endpoint),
                        new ExecService(guests),
                        new SshService(guests)));
    }

    /**
     * Starts an in-process amd64 host that acts as the newest release, supports both hypervisors and defaults to
     * Firecracker.
     */
    public static FakeFlintlock start() {
        return new FakeFlintlock("flintlock.test:9090", VmProvider.FIRECRACKER, new TestAuthority());
    }

    /**
     * Also serves a port of 127.0.0.1, with reflection, for grpcurl or a client in any language.
     *
     * @param port 0 for any free one
     * @throws UncheckedIOException if the port is taken
     */
    public FakeFlintlock listen(int port) {
        return listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    }

    /** Serves a port as {@link #listen(int)} does, on any loopback address, such as {@code ::1}. */
    public FakeFlintlock listen(InetSocketAddress address) {
        servers.listen(address);
        return this;
    }

    /** Returns the address and port if the host listens on one, and otherwise its in-process name. */
    public String endpoint() {
        return servers.endpoint();
    }

    /**
     * Returns a {@link HostAccess} that this host accepts with its current settings. It does not include certificates
     * that you supplied yourself.
     */
    public HostAccess access() {
        return servers.access().withToken(Optional.ofNullable(settings.token));
    }

    /** Returns a new client with {@link #access()}, which the caller closes. */
    public FlintlockClient client() {
        return clientBuilder(access()).build();
    }

    /**
     * Returns the builder of a client that reaches this host with the given credentials: over its port if it listens,
     * and otherwise in process. The endpoint and proxy in {@code access} are ignored, and the retry back-off is a few
     * milliseconds.
     */
    public FlintlockClient.Builder clientBuilder(HostAccess access) {
        HostAccess here = access.withEndpoint(endpoint()).withProxy(Optional.empty());
        FlintlockClient.Builder client = InProcessLink.clientBuilder(here);
        return servers.isListening() ? client : client.channel(new InProcessLink(here, () -> servers));
    }

    /** Returns every microVM, oldest first, as a client would read it. Faults and tokens do not apply. */
    public List<Microvm> microvms() {
        return store.all().stream().map(StoredVm::view).toList();
    }

    /**
     * Tells whether a microVM is created and its guest would do what its spec says. Hosts report some as created that
     * never boot or have no network: those whose hypervisor exits, as with too much metadata on Firecracker, and those
     * that have a MAC address in common with another guest of this host.
     */
    public boolean hasWorkingGuest(String uid) {
        return store.hasWorkingGuest(uid);
    }

    /**
     * Returns the commands that guests were asked to run, in order. This includes the {@code true} that each wait for a
     * guest agent runs.
     */
    public List<Command> commands() {
        return guests.commands();
    }

    /**
     * Returns a path in a guest's file system, to read what {@code copyIn} wrote or to prepare files for
     * {@code copyOut}. Use it with {@link java.nio.file.Files}. The files are in memory, begin as an empty root, and
     * are kept until this host closes, even if the microVM is deleted.
     */
    public Path file(String uid, String path) {
        return guests.file(requireNonNull(uid, "uid"), path);
    }

    /**
     * Limits the host's capacity, so that a microVM fails if it does not fit next to the running ones. As on a real
     * host, the create call itself still succeeds.
     */
    public FakeFlintlock capacity(HostCapacity capacity) {
        settings.capacity = requireNonNull(capacity, "capacity");
        return this;
    }

    /**
     * Notifies a listener whenever a microVM is created, changed or removed. The listener runs on the thread that
     * caused the change, and must not block.
     */
    public FakeFlintlock onChange(Consumer<Microvm> listener) {
        listeners.add(requireNonNull(listener, "listener"));
        return this;
    }

    /** Sets the provider for specs that do not name one. */
    public FakeFlintlock defaultProvider(VmProvider provider) {
        settings.defaultProvider = requireNonNull(provider, "provider");
        return this;
    }

    /** Refuses specs that need this provider, like a host that lacks its binary. */
    public FakeFlintlock disableProvider(VmProvider provider) {
        settings.providers.remove(provider);
        return this;
    }

    /** Refuses commands and tunnels, like a host that was started without the flags that enable them. */
    public FakeFlintlock disableGuestServices() {
        settings.guestServices = false;
        return this;
    }

    /** Acts as v0.11.0: no server info, commands, tunnels, CPU config or returned mount points, and fewer field rules. */
    public FakeFlintlock actAsOldRelease() {
        settings.recent = false;
        return disableGuestServices();
    }

    /** Refuses calls that do not carry this token. */
    public FakeFlintlock requireToken(String token) {
        if (token.isEmpty()) {
            throw new IllegalArgumentException("A token must not be empty");
        }
        settings.token = token;
        return this;
    }

    /** Speaks only TLS 1.3, with a certificate from a throwaway authority that {@link #access()} trusts. */
    public FakeFlintlock requireTls() {
        servers.changeTls(HostTls::withOwnCertificate);
        return this;
    }

    /** Speaks only TLS 1.3, with a certificate and key of yours in PEM. */
    public FakeFlintlock requireTls(String certificate, String key) {
        servers.changeTls(tls -> tls.withCertificate(KeyedChain.read(certificate, key, "server", endpoint())));
        return this;
    }

    /**
     * Requires mutual TLS, with certificates that {@link #access()} includes. All hosts of one {@link FakeHosts} accept
     * the same client certificate.
     */
    public FakeFlintlock requireClientCertificate() {
        servers.changeTls(tls -> tls.withOwnCertificate().withOwnClients());
        return this;
    }

    /** Requires mutual TLS, and accepts client certificates signed by this CA, given in PEM. */
    public FakeFlintlock requireClientCertificate(String authority) {
        servers.changeTls(
                tls -> tls.withClientsOf(Pem.certificates(authority, "client CA certificate for " + endpoint())));
        return this;
    }

    /**
     * Retries a microVM that cannot start with a real host's back-off, on a clock that only {@link #advanceClock}
     * moves.
     *
     * <p>The microVM stays pending, and the pause between attempts grows from 20 seconds by 20 each time, until the
     * eleventh fails it after 1,100 seconds. A deletion waits until the next attempt would be due, which is up to 220 seconds.
     */
    public FakeFlintlock retryWithBackoff() {
        settings.backsOff = true;
        return this;
    }

    /** Advances this host's clock, and carries out the attempts and deletions that become due and are not held. */
    public void advanceClock(Duration time) {
        if (time.isNegative()) {
            throw new IllegalArgumentException("A clock cannot go back, but the time is " + time);
        }
        store.advanceClock(time);
    }

    /** Keeps new microVMs pending until {@link #advance} or {@link #resume}. */
    public FakeFlintlock holdCreates() {
        settings.createsHeld = true;
        return this;
    }

    /** Keeps deleted microVMs in the state deleting until {@link #advance} or {@link #resume}. */
    public FakeFlintlock holdDeletes() {
        settings.deletesHeld = true;
        return this;
    }

    /** Keeps guest agents unreachable until {@link #resume}, as they are while guests boot. */
    public FakeFlintlock holdGuestAgents() {
        settings.agentsHeld = true;
        return this;
    }

    /** Ends every hold and finishes the work that was held, except work that is waiting for a back-off. */
    public void resume() {
        settings.createsHeld = false;
        settings.deletesHeld = false;
        settings.agentsHeld = false;
        store.all().forEach(vm -> store.advance(vm.uid()));
    }

    /**
     * Finishes the creation or deletion of one microVM, unless it is waiting for a back-off. This method, {@link
     * #failAttempt}, {@link #fail} and {@link #vanish} throw if the uid is unknown.
     */
    public void advance(String uid) {
        store.advance(known(uid));
    }

    /**
     * Fails one attempt at a microVM, which increases its retry count. After the eleventh, the microVM is in the failed
     * state, unless it is being deleted.
     */
    public void failAttempt(String uid) {
        store.failAttempts(known(uid), 1);
    }

    /** Fails a microVM for good, as a host does when it cannot start or restart one. */
    public void fail(String uid) {
        store.failAttempts(known(uid), StoredVm.ATTEMPTS);
    }

    /** Removes a microVM immediately, as if someone other than its owner had deleted it. */
    public void vanish(String uid) {
        store.remove(known(uid));
    }

    private String known(String uid) {
        return store.find(uid)
                .orElseThrow(() -> new IllegalArgumentException(endpoint() + " has no microVM " + uid))
                .uid();
    }

    /** Makes an image impossible to pull, so that the microVMs which need it fail. */
    public FakeFlintlock failPulls(String image) {
        settings.missingImages.add(image);
        return this;
    }

    /**
     * Removes a kernel or an initrd from an image. New microVMs that need it are reported as created, but their guests
     * never boot.
     */
    public FakeFlintlock removeFile(String image, String filename) {
        settings.remove(image, filename);
        return this;
    }

    /** Removes a bridge, so that microVMs that use it fail. */
    public FakeFlintlock removeBridge(String name) {
        settings.missingBridges.add(requireNonNull(name, "name"));
        return this;
    }

    /** Acts as a host that runs without {@code --parent-iface}, so that the microVMs with a macvtap fail. */
    public FakeFlintlock removeParentInterface() {
        settings.hasParentInterface = false;
        return this;
    }

    /**
     * Acknowledges the next delete but does not carry it out, as a real host can do while it is still creating the
     * microVM.
     */
    public FakeFlintlock forgetNextDelete() {
        settings.forgetsDelete.set(true);
        return this;
    }

    /**
     * Cuts open calls and refuses connections until {@link #bringUp}. The microVMs stay. In a simulation, their Nodes stop
     * reporting.
     */
    public void takeDown() {
        servers.takeDown();
    }

    /** Tells whether the host has been taken down and not yet brought up again. A host that stalls is not down. */
    public boolean takenDown() {
        return servers.takenDown();
    }

    /** Accepts calls and never answers them, until {@link #bringUp}. */
    public void stall() {
        gatekeeper.stall(true);
    }

    /** Answers new calls again. */
    public void bringUp() {
        gatekeeper.stall(false);
        servers.bringUp();
    }

    /** Carries out the next calls, of whatever kind, and reports a broken connection in place of their replies. */
    public FakeFlintlock loseNextReplies(int count) {
        gatekeeper.loseReplies(count);
        return this;
    }

    /**
     * Loses a random share of all later replies. The share is between 0 and 1, and the seed makes the losses
     * repeatable.
     */
    public FakeFlintlock loseRepliesAtRandom(double share, long seed) {
        gatekeeper.loseRepliesAtRandom(share, seed);
        return this;
    }

    /**
     * Answers the next call with an error and does not carry it out. Call it again for the call after that.
     *
     * @param code the name of a gRPC code, such as {@code UNAVAILABLE}
     */
    public FakeFlintlock failNextCall(String code, String message) {
        gatekeeper.fail(Status.Code.valueOf(code).toStatus().withDescription(requireNonNull(message, "message")));
        return this;
    }

    /**
     * Returns this result for every command that runs the program, directly or within a shell script. A program that
     * has no result or script exits with 127, except for {@code true}.
     */
    public FakeFlintlock onExec(String program, CommandResult result) {
        requireNonNull(result, "result");
        return onExec(command -> Guests.runs(command, program), process -> {
            process.stdout().write(result.stdoutBytes());
            process.stderr().write(result.stderrBytes());
            result.agentError().ifPresent(process::reportAgentError);
            return result.exitCode();
        });
    }

    /** Runs a script for the commands that match. Where several match, the one that was given last wins. */
    public FakeFlintlock onExec(Predicate<Command> matches, GuestScript script) {
        guests.script(requireNonNull(matches, "matches"), requireNonNull(script, "script"));
        return this;
    }

    /** Runs a script in place of sshd, on the tunnel's bytes as its input and output. The default sends a banner and ends. */
    public FakeFlintlock onSsh(GuestScript script) {
        guests.sshd(requireNonNull(script, "script"));
        return this;
    }

    HostServers servers() {
        return servers;
    }

    /**
     * Stops the host and its scripts.
     *
     * @throws AssertionError if it got a request that would have harmed a real host, or if a script threw
     */
    @Override
    public void close() {
        servers.close();
        guests.close();
        alarms.raise(endpoint());
    }

    @Override
    public String toString() {
        return "FakeFlintlock{" + endpoint() + "}";
    }
}
