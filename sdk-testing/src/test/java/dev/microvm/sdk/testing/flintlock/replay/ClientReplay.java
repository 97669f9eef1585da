package dev.microvm.sdk.testing.flintlock.replay;

import static dev.microvm.sdk.testing.flintlock.replay.Expect.expect;
import static dev.microvm.sdk.testing.flintlock.replay.Expect.expectEqual;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.microvm.sdk.flintlock.FlintlockClient;
import dev.microvm.sdk.flintlock.internal.proto.TypesProto;
import dev.microvm.sdk.flintlock.internal.wire.SpecMapping;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.host.VmProvider;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Set;

/** Gives each recorded spec to the client, on a fake that {@link FakeReplay} has shown to answer as the real host. */
final class ClientReplay {
    enum Outcome {
        REFUSED,
        WARNED,
        RUNS,
        SILENTLY_DEAD
    }

    private static final Set<Outcome> SENT = Set.of(Outcome.RUNS, Outcome.WARNED);

    private ClientReplay() {}

    /** Returns what the real host made of a spec and what the client does about it, or throws if that is not enough. */
    static String judge(Tree line) {
        MicrovmSpec spec = SpecMapping.fromProto(
                RecordedHost.parse(line.tree("request", "microvm"), TypesProto.MicroVMSpec.newBuilder())
                        .build());
        Outcome outcome = create(spec, new RecordedHost().withItsGaps());
        if (line.string("standIn").equals("started")) {
            expect(SENT.contains(outcome), "a spec that starts to be sent, but it is " + outcome);
            Outcome named = create(withItsProvider(spec), new RecordedHost());
            expect(SENT.contains(named), "it to be sent with its provider named, but it is " + named);
            return outcome == Outcome.RUNS ? "starts, and is sent" : "starts, and is sent with a warning";
        }
        if (line.isTrue("accepted") && !line.containsKey("later")) {
            expect(outcome != Outcome.SILENTLY_DEAD, "a refusal or a warning");
            return "was accepted and never tried";
        }
        if (outcome == Outcome.SILENTLY_DEAD) {
            expectEqual(create(spec, new RecordedHost()), Outcome.RUNS, "the outcome on a host that lacks nothing");
            return "goes wrong only for what the host lacks";
        }
        if (outcome == Outcome.WARNED) {
            return create(withItsProvider(spec), new RecordedHost()) == Outcome.REFUSED
                    ? "goes wrong, is warned of, and is refused once the provider is named"
                    : "goes wrong on some hosts, and is warned of";
        }
        return outcome == Outcome.RUNS ? "goes wrong, and is repaired" : "goes wrong, and is refused";
    }

    private static MicrovmSpec withItsProvider(MicrovmSpec spec) {
        return spec.withProvider(spec.provider().orElse(VmProvider.FIRECRACKER));
    }

    private static Outcome create(MicrovmSpec spec, RecordedHost host) {
        PrintStream err = System.err;
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        System.setErr(new PrintStream(log, true, UTF_8));
        Outcome outcome;
        try (FlintlockClient client = host.fake.client()) {
            boolean runs = host.fake.hasWorkingGuest(client.create(spec).uid());
            boolean warned = log.toString(UTF_8).contains("may not work");
            outcome = warned ? Outcome.WARNED : runs ? Outcome.RUNS : Outcome.SILENTLY_DEAD;
        } catch (InvalidException e) {
            outcome = Outcome.REFUSED;
        } finally {
            System.setErr(err);
        }
        expect(!host.closeAndWasHarmed(), "no harmful request from the client");
        return outcome;
    }
}
