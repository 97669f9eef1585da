package dev.microvm.sdk.flintlock;

import dev.microvm.sdk.model.host.MicrovmSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What one host of a fleet is using: its latest list, and the launches that this list may lack. Callers hold one lock for all. */
final class HostLoad {
    /** The room that one launch has taken. */
    static final class Claim {
        private final MicrovmSpec spec;

        /** How many lists had been begun when the create ended. Each later one shows what it made. */
        private long listsBefore = Long.MAX_VALUE;

        private String uid = "";

        private Claim(MicrovmSpec spec) {
            this.spec = spec;
        }
    }

    /** An amount of vCPUs and memory. */
    record Size(long vcpu, long memoryMb) {
        /** A host gives a spec that leaves these at 0 its defaults. */
        static Size of(MicrovmSpec spec) {
            return new Size(spec.vcpu() == 0 ? 2 : spec.vcpu(), spec.memoryMb() == 0 ? 1024 : spec.memoryMb());
        }

        Size plus(Size other) {
            return new Size(vcpu + other.vcpu, memoryMb + other.memoryMb);
        }

        @Override
        public String toString() {
            return vcpu + " vCPUs and " + memoryMb + " MiB";
        }
    }

    private final List<Claim> claims = new ArrayList<>();
    private Map<String, Size> listed = Map.of();
    private long listsBegun;

    /** Returns the number of a list that is about to be asked for. */
    long beginList() {
        return ++listsBegun;
    }

    void endList(long number, List<Microvm> microvms) {
        listed =
                microvms.stream().collect(Collectors.toMap(Microvm::uid, vm -> Size.of(vm.spec()), (one, same) -> one));
        claims.removeIf(claim -> claim.listsBefore < number);
    }

    Claim claim(MicrovmSpec spec) {
        Claim claim = new Claim(spec);
        claims.add(claim);
        return claim;
    }

    /** Notes the end of a create, whose uid is empty if it failed. */
    void created(Claim claim, String uid) {
        claim.listsBefore = listsBegun;
        claim.uid = uid;
    }

    Size used() {
        return Stream.concat(
                        listed.values().stream(),
                        claims.stream()
                                .filter(claim -> !listed.containsKey(claim.uid))
                                .map(claim -> Size.of(claim.spec)))
                .reduce(new Size(0, 0), Size::plus);
    }
}
