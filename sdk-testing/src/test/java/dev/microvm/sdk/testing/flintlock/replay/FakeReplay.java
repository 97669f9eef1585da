package dev.microvm.sdk.testing.flintlock.replay;

import static dev.microvm.sdk.testing.flintlock.replay.Expect.expect;
import static dev.microvm.sdk.testing.flintlock.replay.Expect.expectEqual;

import dev.microvm.sdk.flintlock.FlintlockClient;
import dev.microvm.sdk.flintlock.Microvm;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.flintlock.GuestData;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Checks the fake host against each kind of recording. A disagreement is an {@code AssertionError}. */
final class FakeReplay {
    /** The recordings say only that the hypervisor started. These guests then lack a disk, an interface or a network. */
    private static final Set<String> SPOILED_GUESTS =
            Set.of("ch", "ch-eth0", "ch-kvm", "address-no-config", "device-twice", "volume-twice");

    /** The recordings have only the first moments of these. The daemon can never delete them. */
    private static final Set<String> UNDELETABLE = Set.of("id-backslash", "id-256", "namespace-256");

    private static final String TOKEN = "s3cret";
    private static final String HEADER = "authorization: ";

    /** The recorder looked once a second, and an attempt takes a moment. */
    private static final int SLACK_SECONDS = 2;

    private FakeReplay() {}

    static void create(Tree line) {
        RecordedHost host = new RecordedHost().withItsGaps();
        Tree answer = host.call("CreateMicroVM", line.tree("request"));
        if (line.isTrue("accepted")) {
            expect(answer.containsKey("reply"), "a reply, but got " + answer);
        } else {
            assertSame(host, answer, line);
        }
        if (line.containsKey("later")) {
            later(host, line);
        }
        expectEqual(host.closeAndWasHarmed(), UNDELETABLE.contains(line.string("name")), "the alarm");
    }

    private static void later(RecordedHost host, Tree line) {
        Microvm vm = host.fake.microvms().get(0);
        Tree later = line.tree("later");
        expectEqual(progress(vm), progress(later), "the state");
        if (later.containsKey("reply")) {
            Tree answer = host.call("GetMicroVM", Tree.of("uid", vm.uid()));
            // The fake does not say how far a failed attempt got.
            String[] part = later.string("state").equals("CREATED")
                    ? new String[] {"reply"}
                    : new String[] {"reply", "microvm", "spec"};
            expectEqual(host.comparable(answer.at(part)), host.comparable(later.at(part)), "the later reply");
        }
        boolean works = line.string("standIn").equals("started") && !SPOILED_GUESTS.contains(line.string("name"));
        expectEqual(host.fake.hasWorkingGuest(vm.uid()), works, "hasWorkingGuest");
    }

    static void call(Tree line) {
        RecordedHost host = new RecordedHost().withItsGaps();
        String name = line.string("name");
        if (name.contains("meets")) {
            meetDeletion(host, line);
        } else {
            line.trees("reply", "microvm").forEach(vm -> host.call("CreateMicroVM", requestFor(vm.tree("spec"))));
            host.fake.requireToken(TOKEN);
            String valid = name.endsWith("without the token") ? "" : "Basic " + GuestData.encode(TOKEN);
            String header = name.startsWith(HEADER) ? name.substring(HEADER.length()) : valid;
            Tree answer = host.call(line.string("method"), line.tree("request"), header);
            if (line.string("status", "code").equals("UNAVAILABLE")) {
                // The message is the recorder's own, about a daemon that had crashed.
                expectEqual(answer.string("status", "code"), "UNAVAILABLE", "the code");
            } else {
                assertSame(host, answer, line);
            }
            if (line.containsKey("list")) {
                assertSame(host, host.call("ListMicroVMs", Tree.EMPTY, header), line.tree("list"));
            }
        }
        expectEqual(host.closeAndWasHarmed(), line.containsKey("daemon"), "the alarm");
    }

    /**
     * A race cannot be replayed, so the fake is told to give the recorded answer, and the client must recover from it.
     */
    private static void meetDeletion(RecordedHost host, Tree line) {
        host.fake.failNextCall(line.string("status", "code"), line.string("status", "message"));
        try (FlintlockClient client = host.fake.client()) {
            if (line.string("method").equals("GetMicroVM")) {
                expect(client.find(line.string("request", "uid")).isEmpty(), "no microVM");
            } else {
                expect(client.list(line.string("request", "namespace")).isEmpty(), "no microVM");
            }
        }
    }

    /** Returns the request that gave a stored spec, by taking out what the host added. */
    private static Tree requestFor(Tree stored) {
        List<Tree> interfaces = stored.trees("interfaces");
        return Tree.of(
                "microvm",
                stored.with("interfaces", Tree.listOf(interfaces.subList(1, interfaces.size())))
                        .without("metadata", GuestData.META_DATA));
    }

    /** Takes the lines of one microVM, and a request that works. The deletion is sent when it was first seen. */
    static void timeline(List<Tree> lines, Tree plain) {
        RecordedHost host = new RecordedHost().withItsGaps();
        String name = lines.get(0).string("name");
        Tree request = switch (name) {
            case "bad-image", "loop0" ->
                plain.withAt(RecordedHost.MISSING_IMAGE, "microvm", "rootVolume", "source", "containerSource");
            case "big-metadata" ->
                plain.withAt(GuestData.encode("x".repeat(60_000)), "microvm", "metadata", "user-data");
            default -> plain;
        };
        Tree first = host.call("CreateMicroVM", request).tree("reply", "microvm");
        Tree uid = Tree.of("uid", first.string("spec", "uid"));
        long now = 0;
        for (Tree line : lines) {
            long second = line.integer("second").orElseThrow();
            if (second - SLACK_SECONDS > now) {
                List<Microvm> before = host.fake.microvms();
                host.fake.advanceClock(Duration.ofSeconds(second - SLACK_SECONDS - now));
                expectEqual(host.fake.microvms(), before, "the state shortly before second " + second);
                now = second - SLACK_SECONDS;
            }
            host.fake.advanceClock(Duration.ofSeconds(second - now));
            now = second;
            if (line.string("state").equals("DELETING")) {
                host.call("DeleteMicroVM", uid);
            }
            if (line.containsKey("status")) {
                expectEqual(
                        host.call("GetMicroVM", uid).string("status", "message"),
                        line.string("status", "message").replace(RecordedHost.UID, uid.string("uid")),
                        "the answer at second " + second);
            } else if (line.integer("version").orElseThrow() == 1) {
                // Pending with no retries is protobuf's empty message.
                expectEqual(first.without("spec"), Tree.of("version", 1L, "status", Tree.EMPTY), "the first reply");
            } else {
                expectEqual(progress(host.fake.microvms().get(0)), progress(line), "the state at second " + second);
            }
        }
        if (name.equals("big-metadata")) {
            expect(!host.fake.hasWorkingGuest(uid.string("uid")), "a dead guest");
        }
        expect(!host.closeAndWasHarmed(), "no alarm");
    }

    private static void assertSame(RecordedHost host, Tree answer, Tree recorded) {
        String key = recorded.containsKey("status") ? "status" : "reply";
        expectEqual(host.comparable(answer), host.comparable(Tree.of(key, recorded.get(key))), "the answer");
    }

    private static List<Object> progress(Microvm vm) {
        return List.of(
                vm.state().value().toUpperCase(Locale.ROOT), (long) vm.status().retries(), (long) vm.version());
    }

    private static List<Object> progress(Tree line) {
        return List.of(
                line.string("state"),
                line.integer("retry").orElseThrow(),
                line.integer("version").orElseThrow());
    }
}
