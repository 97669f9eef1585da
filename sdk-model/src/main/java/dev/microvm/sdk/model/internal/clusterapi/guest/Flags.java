package dev.microvm.sdk.model.internal.clusterapi.guest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The flags and feature gates of each program, as recorded from a sample of Kubernetes releases. This class calls those
 * releases the measured versions.
 */
final class Flags {
    static final String KUBELET = "kubelet";
    static final String GATES = "feature-gates";
    static final String KUBEADM_GATES = "kubeadm-gates";

    private static final Map<String, Map<String, Flag>> TABLE = read();
    private static final NavigableSet<Integer> MEASURED =
            of("versions").keySet().stream().map(Integer::valueOf).collect(Collectors.toCollection(TreeSet::new));

    /**
     * One row of the table.
     *
     * @param type how the program parses the value, or an empty string if it takes any
     * @param first the first of the measured minor versions that has it, or 0 if they all do up to the last
     * @param last the last of them that has it, or a number above any version if the newest does
     */
    record Flag(String type, int first, int last) {
        boolean isIn(int minor) {
            return minor >= first && minor <= last;
        }

        /** Returns the first measured version that no longer has the flag. */
        int goneIn() {
            return Objects.requireNonNullElse(MEASURED.higher(last), Integer.MAX_VALUE);
        }

        /**
         * Tells whether a minor version is known to lack the flag. A version between two measured ones could match
         * either, so it counts only if both lack the flag.
         */
        boolean isMissingIn(int minor) {
            return minor >= goneIn() || minor <= Objects.requireNonNullElse(MEASURED.lower(first), -1);
        }
    }

    private Flags() {}

    static Map<String, Flag> of(String section) {
        return requireNonNull(TABLE.get(section), section);
    }

    static boolean wasMeasured(int minor) {
        return MEASURED.contains(minor);
    }

    static int newest() {
        return MEASURED.last();
    }

    private static Map<String, Map<String, Flag>> read() {
        Pattern row = Pattern.compile("(\\S+)(?: ([a-z]\\w*))?(?: (\\d+)?\\.\\.(\\d+)?)?");
        Map<String, Map<String, Flag>> sections = new HashMap<>();
        Map<String, Flag> section = new LinkedHashMap<>();
        try (InputStream in = requireNonNull(Flags.class.getResourceAsStream("flags.txt"))) {
            for (String line : new String(in.readAllBytes(), UTF_8).lines().toList()) {
                Matcher parts = row.matcher(line);
                if (line.startsWith("[")) {
                    section = new LinkedHashMap<>();
                    sections.put(line.substring(1, line.length() - 1), section);
                } else if (parts.matches()) {
                    section.put(
                            parts.group(1),
                            new Flag(
                                    Objects.requireNonNullElse(parts.group(2), ""),
                                    parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3)),
                                    parts.group(4) == null ? Integer.MAX_VALUE : Integer.parseInt(parts.group(4))));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return sections;
    }
}
