package dev.microvm.sdk.benchmarks;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** One comparison of two times. Several may share a name. */
record Row(String name, String work, Measure ours, String peer, Measure theirs, Target target) {

    /** A bound on the peer's time over ours, or on ours over the peer's. */
    record Target(boolean isSpeedUp, double bound) {
        static Target timesFaster(double factor) {
            return new Target(true, factor);
        }

        static Target atMostTimes(double factor) {
            return new Target(false, factor);
        }
    }

    /** Measures both sides in turn, so that a slow spell of the machine meets both, and returns a line of the table. */
    String run(boolean smoke) throws IOException, InterruptedException {
        List<Double> ourTimes = new ArrayList<>();
        List<Double> theirTimes = new ArrayList<>();
        for (int run = 0; run < (smoke ? 1 : Math.max(ours.runs(), theirs.runs())); run++) {
            if (run < ours.runs()) {
                ourTimes.add(ours.nanos(smoke));
            }
            if (run < theirs.runs()) {
                theirTimes.add(theirs.nanos(smoke));
            }
        }
        return format(median(ourTimes), median(theirTimes));
    }

    private static double median(List<Double> times) {
        return times.stream().sorted().toList().get(times.size() / 2);
    }

    /** Returns a line of the table. */
    String format(double oursNanos, double theirsNanos) {
        double ratio = target.isSpeedUp() ? theirsNanos / oursNanos : oursNanos / theirsNanos;
        boolean met = target.isSpeedUp() ? ratio >= target.bound() : ratio <= target.bound();
        return String.format(
                Locale.ROOT,
                "| %s | %s | %s | %s | %s | %.2f times as %s | %s %s: %s |",
                name,
                work,
                time(oursNanos),
                peer,
                time(theirsNanos),
                ratio,
                target.isSpeedUp() ? "fast" : "long",
                target.isSpeedUp() ? "at least" : "at most",
                target.bound(),
                met ? "met" : "missed");
    }

    private static String time(double nanos) {
        return nanos < 1e6
                ? String.format(Locale.ROOT, "%.2f us", nanos / 1e3)
                : String.format(Locale.ROOT, "%.1f ms", nanos / 1e6);
    }
}
