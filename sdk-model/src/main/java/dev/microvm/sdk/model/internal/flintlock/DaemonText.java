package dev.microvm.sdk.model.internal.flintlock;

import dev.microvm.sdk.model.error.Violation;
import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.host.VmProvider;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Builds the daemon's error messages for a rejected create, and parses them. The daemon gives no error code or details
 * to use instead.
 */
public final class DaemonText {
    private static final String CREATING = "creating microvm: ";
    private static final String FAILURES = "validation failures found: ";
    private static final String FIELD_LINE = "Key: 'MicroVM.Spec.";

    static final String NAME_REQUIRED = "converting request: creating vmid from spec: name is required";
    static final String NO_MACVTAP = CREATING + "macvtap network interfaces not supported by the microvm provider";
    static final String NO_VIRTIOFS = CREATING + "virtiofs not supported by the microvm provider";
    static final String NO_KVM_CAPABILITIES =
            CREATING + "disabling kvm capabilities not supported by the microvm provider";
    static final String META_DATA_NOT_BASE64 =
            CREATING + "adding instance data: decoding existing instance metadata: illegal base64 data at input byte ";
    static final String META_DATA_NOT_FLAT =
            CREATING + "adding instance data: unmarshalling exists instance metadata: ";

    /** containerd's complaint, without the part that shows the place in the filter. */
    public static final String BAD_FILTER = "filters: parse error: invalid argument";

    static final String LEASE_FILTER = CREATING + "saving microvm spec: getting lease for owner: "
            + "getting containerd lease: listing existing containerd leases: " + BAD_FILTER;
    static final String LEASE_HEADER = CREATING + "saving microvm spec: getting containerd writer: "
            + "header key \"containerd-lease\" contains value with non-printable ASCII characters: unknown";

    private static final Pattern LINE = Pattern.compile("Key: 'MicroVM\\.Spec\\.([^']+)' [^\\n]*?on the '([^']+)' tag");
    private static final Pattern NO_PROVIDER = Pattern.compile("microvm provider (.*) isn't available");
    private static final Pattern INTERFACE_INDEX = Pattern.compile("NetworkInterfaces\\[([0-9]+)]");
    private static final Pattern WORD = Pattern.compile("[A-Za-z_]+");

    /** The daemon's field names that differ from ours by more than a capital first letter. */
    private static final Map<String, String> FIELD_NAMES = Map.of(
            "VCPU", "vcpu",
            "MemoryInMb", "memoryMb",
            "GuestDeviceName", "deviceId",
            "GuestMAC", "guestMac",
            "root_volume", "rootVolume",
            "CPUConfig", "cpuConfig",
            "KVMCapabilitiesToDisable", "kvmCapabilitiesToDisable");

    private DaemonText() {}

    static String fieldLine(String key, String tag) {
        return FIELD_LINE + key + "' Error:Field validation for '" + key.substring(key.lastIndexOf('.') + 1)
                + "' failed on the '" + tag + "' tag";
    }

    static String searchFailed(String id) {
        return CREATING + "checking to see if spec exists: " + badSearch(id);
    }

    /** Returns the daemon's message for a store lookup whose filter cannot be parsed. The id may be empty. */
    public static String badSearch(String id) {
        return "getting vm spec from store: finding content in store: walking content store for " + id + ": "
                + BAD_FILTER;
    }

    public static String noProvider(VmProvider provider) {
        return CREATING + "microvm provider " + provider + " isn't available";
    }

    /** Returns the daemon's answer to a spec with these problems, if it refuses one. */
    public static Optional<String> refusal(List<HostProblem> problems) {
        List<String> texts = problems.stream()
                .map(HostProblem::daemonText)
                .filter(text -> !text.isEmpty())
                .toList();
        if (texts.isEmpty() || !texts.get(0).startsWith(FIELD_LINE)) {
            return texts.stream().findFirst();
        }
        // One line for each field, with its first failing tag.
        Map<String, String> byKey = new LinkedHashMap<>();
        texts.stream()
                .map(LINE::matcher)
                .filter(Matcher::matches)
                .forEach(line -> byKey.putIfAbsent(line.group(1), line.group()));
        return Optional.of(CREATING + "an error occurred when attempting to validate microvm spec: " + FAILURES
                + String.join("\n", sortByInterface(List.copyOf(byKey.values()))));
    }

    /** Tells whether the daemon gives a refusal before it looks for the provider. */
    public static boolean precedesProvider(String refusal) {
        return refusal.equals(NAME_REQUIRED) || refusal.contains(FAILURES);
    }

    /**
     * Reorders the lines by interface. Each of our rules visits every interface, whereas the daemon checks one
     * interface completely before the next.
     */
    private static List<String> sortByInterface(List<String> lines) {
        Iterator<String> sorted = lines.stream()
                .filter(line -> interfaceIndex(line) >= 0)
                .sorted(Comparator.comparingInt(DaemonText::interfaceIndex))
                .iterator();
        List<String> result = new ArrayList<>();
        lines.forEach(line -> result.add(interfaceIndex(line) >= 0 ? sorted.next() : line));
        return result;
    }

    private static int interfaceIndex(String line) {
        Matcher index = INTERFACE_INDEX.matcher(line);
        return index.find() ? Integer.parseInt(index.group(1)) : -1;
    }

    /**
     * Returns what a daemon's answer says is wrong with a spec, under our names for the fields. The list is empty if
     * the answer is not a rejection of the spec. Nothing is quoted from the answer that could be metadata.
     */
    public static List<Violation> violations(String answer, MicrovmSpec spec) {
        List<HostProblem> candidates = HostRules.check(spec, Optional.empty());
        List<Violation> known = candidates.stream()
                .filter(problem -> !problem.daemonText().isEmpty() && answer.contains(problem.daemonText()))
                .map(problem -> Violation.of(problem.field(), problem.rule().id(), problem.message()))
                .toList();
        List<Violation> violations = new ArrayList<>(known);
        for (Matcher line = LINE.matcher(answer); line.find(); ) {
            String text = line.group();
            if (candidates.stream().noneMatch(problem -> problem.daemonText().equals(text))) {
                violations.add(Violation.of(
                        field(line.group(1)), line.group(2), "breaks the host's rule '" + line.group(2) + "'"));
            }
        }
        Matcher provider = NO_PROVIDER.matcher(answer);
        if (violations.isEmpty() && provider.find()) {
            violations.add(
                    Violation.of("provider", "provider-unavailable", "the host does not have " + provider.group(1)));
        }
        if (violations.isEmpty() && answer.contains("instance metadata: ")) {
            violations.add(
                    Violation.of("metadata." + GuestData.META_DATA, "meta-data", "must be a flat YAML map in base64"));
        }
        return violations;
    }

    private static String field(String key) {
        return WORD.matcher(key)
                .replaceAll(word -> FIELD_NAMES.getOrDefault(
                        word.group(),
                        Character.toLowerCase(word.group().charAt(0))
                                + word.group().substring(1)));
    }
}
