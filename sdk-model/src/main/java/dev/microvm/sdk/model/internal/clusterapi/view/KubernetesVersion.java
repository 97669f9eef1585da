package dev.microvm.sdk.model.internal.clusterapi.view;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A version such as {@code v1.33.4}. A suffix, as in {@code v1.33.4-rc.1}, is allowed and ignored. */
public record KubernetesVersion(int major, int minor, int patch) implements Comparable<KubernetesVersion> {
    private static final String NUMBER = "(0|[1-9]\\d{0,8})";
    private static final Pattern FORM =
            Pattern.compile("v?" + NUMBER + "\\." + NUMBER + "\\." + NUMBER + "(?:[-+][-+.0-9A-Za-z_]++)?");

    /** Reads a version, whose {@code v} may be missing. */
    public static Optional<KubernetesVersion> parse(String text) {
        Matcher parts = FORM.matcher(text);
        return parts.matches()
                ? Optional.of(new KubernetesVersion(
                        Integer.parseInt(parts.group(1)),
                        Integer.parseInt(parts.group(2)),
                        Integer.parseInt(parts.group(3))))
                : Optional.empty();
    }

    /** Returns a version with the {@code v} that Cluster API wants. Empty text stays empty. */
    public static String withPrefix(String text) {
        return text.isEmpty() || text.startsWith("v") ? text : "v" + text;
    }

    /** Returns by how many minor versions this is ahead of another. A major version counts as very many. */
    public long minorsAhead(KubernetesVersion other) {
        return ((long) major - other.major) * Integer.MAX_VALUE + minor - other.minor;
    }

    @Override
    public int compareTo(KubernetesVersion other) {
        return minorsAhead(other) == 0 ? Integer.compare(patch, other.patch) : Long.signum(minorsAhead(other));
    }

    @Override
    public String toString() {
        return "v" + major + "." + minor + "." + patch;
    }
}
