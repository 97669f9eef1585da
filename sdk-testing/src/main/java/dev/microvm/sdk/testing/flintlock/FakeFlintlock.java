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
 * <p>It gives the daemon's codes, messages, defaults and dropped fields. It accepts what the daemon accepts, but a request
 * that would harm a real host makes {@link #close()} throw an {@code AssertionError}. Every method may be
 * called at any time and from any thread, and those that change a setting return this host.
 *
 * <p>It differs from a real host in these ways. States change at once unless they are held, so a microVM that cannot
 * start is failed at once and not after 18 minutes, unless you call {@link #retryWithBackoff}. Every image, kernel file
 * and bridge exists until you take it away. In process, the certificates in an access are verified but nothing is
 * encrypted, host names are not compared, and a host that does not require TLS accepts an access with or without it.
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

    /** Returns an amd64 host of the newest release, in process, that has both providers and defaults to Firecracker. */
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

    /** Returns the address and port if it listens, and otherwise the name that it goes by in process. */
    public String endpoint() {
        return servers.endpoint();
    }

    /** Returns an access that this host lets in as it is now set, apart from certificates that you gave it yourself. */
    public HostAccess access() {
        return servers.access().withToken(Optional.ofNullable(settings.token));
    }

    /** Returns a new client with {@link #access()}, which the caller closes. */
    public FlintlockClient client() {
        return clientBuilder(access()).build();
    }

    /**
     * Returns the builder of a client that reaches this host with the given credentials: over its port if it listens,
     * and otherwise in process. The access's endpoint and proxy are ignored, and pauses are a few milliseconds.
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

    /** Returns the commands that guests were asked to run, in order, with the {@code true} of each wait for an agent. */
    public List<Command> commands() {
        return guests.commands();
    }

    /**
     * Returns a path in a guest's files, to read what {@code copyIn} has put there or to plant what {@code copyOut} will find. Use it
     * with {@link java.nio.file.Files}. The files are in memory, begin as an empty root, and outlast their microVM until this host
     * closes.
     */
    public Path file(String uid, String path) {
        return guests.file(requireNonNull(uid, "uid"), path);
    }

    /** Fails each microVM that does not fit beside those that run. Like a real host, it accepts the create all the same. */
    public FakeFlintlock capacity(HostCapacity capacity) {
        settings.capacity = requireNonNull(capacity, "capacity");
        return this;
    }

    /** Tells a listener of each microVM that is made, changes or goes, on the thread that caused it. It must not block. */
    public FakeFlintlock onChange(Consumer<Microvm> listener) {
        listeners.add(requireNonNull(listener, "listener"));
        return this;
    }

    /** Sets the provider of the specs that name none. */
    public FakeFlintlock defaultProvider(VmProvider provider) {
        settings.defaultProvider = requireNonNull(provider, "provider");
        return this;
    }

    /** Refuses specs that need a provider, as a host does that lacks its binary. */
    public FakeFlintlock disableProvider(VmProvider provider) {
        settings.providers.remove(provider);
        return this;
    }

    /** Refuses commands and tunnels, as a host does that runs without the flags for them. */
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

    /** Speaks only mutual TLS, and {@link #access()} has the certificates. All the hosts of a {@link FakeHosts} take the same. */
    public FakeFlintlock requireClientCertificate() {
        servers.changeTls(tls -> tls.withOwnCertificate().withOwnClients());
        return this;
    }

    /** Speaks only mutual TLS, and takes client certificates from an authority of yours in PEM. */
    public FakeFlintlock requireClientCertificate(String authority) {
        servers.changeTls(
                tls -> tls.withClientsOf(Pem.certificates(authority, "client CA certificate for " + endpoint())));
        return this;
    }

    /**
     * Takes a real host's time over a microVM that cannot start, on a clock that only {@link #advanceClock} moves.
     *
     * <p>The microVM stays pending, and the pause between attempts grows from 20 seconds by 20 each time, until the
     * eleventh fails it after 1,100 seconds. A deletion waits until the next attempt would be due, which is up to 220 seconds.
     */
    public FakeFlintlock retryWithBackoff() {
        settings.backsOff = true;
        return this;
    }

    /** Moves this host's clock forward, and makes the attempts and deletions that fall due and are not held. */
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

    /** Ends every hold, and finishes what was held and does not wait for a back-off. */
    public void resume() {
        settings.createsHeld = false;
        settings.deletesHeld = false;
        settings.agentsHeld = false;
        store.all().forEach(vm -> store.advance(vm.uid()));
    }

    /**
     * Finishes the creation or deletion of one microVM, unless it waits for a back-off. This and the next three throw for
     * an unknown uid.
     */
    public void advance(String uid) {
        store.advance(known(uid));
    }

    /** Fails one attempt at a microVM, which raises its retries. After the eleventh it is failed, unless it is being deleted. */
    public void failAttempt(String uid) {
        store.failAttempts(known(uid), 1);
    }

    /** Fails a microVM for good, as a host does when it cannot start or restart one. */
    public void fail(String uid) {
        store.failAttempts(known(uid), StoredVm.ATTEMPTS);
    }

    /** Removes a microVM behind its owner's back. */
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

    /** Takes a kernel or an initrd out of an image. New microVMs that need it read as created, and have no guest. */
    public FakeFlintlock removeFile(String image, String filename) {
        settings.remove(image, filename);
        return this;
    }

    /** Takes a bridge away, so that the microVMs which name it fail. */
    public FakeFlintlock removeBridge(String name) {
        settings.missingBridges.add(requireNonNull(name, "name"));
        return this;
    }

    /** Acts as a host that runs without {@code --parent-iface}, so that the microVMs with a macvtap fail. */
    public FakeFlintlock removeParentInterface() {
        settings.hasParentInterface = false;
        return this;
    }

    /** Acknowledges the next delete and forgets it, as a host can that is still creating the microVM. */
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

    /** Loses a share of all replies from now on, from 0 to 1, drawn by a generator with this seed. */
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

    /** Answers every command that runs this program, also as a part of a shell script. A program with no script exits 127, apart from {@code true}. */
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
