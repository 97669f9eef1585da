package dev.microvm.sdk.flintlock;

import dev.microvm.sdk.model.host.MicrovmSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The resource usage of one host of a fleet: its latest list of microVMs, plus the launches that this list may not show
 * yet. It is not thread-safe; {@link Placement} guards all instances with one lock.
 */
final class HostLoad {
    /** The capacity that is reserved for one launch. */
    static final class Claim {
        private final MicrovmSpec spec;

        /** How many list requests had started when the create ended. Any later list includes the new microVM. */
        private long listsBefore = Long.MAX_VALUE;

        private String uid = "";

        private Claim(MicrovmSpec spec) {
            this.spec = spec;
        }
    }

    /** An amount of vCPUs and memory. */
    record Size(long vcpu, long memoryMb) {
        /** Returns the size of a spec, using the host's defaults for values that are 0. */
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

    /** Returns the sequence number for a list request that is about to be sent. */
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

    /** Records that a create has ended. The uid is empty if it failed. */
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
