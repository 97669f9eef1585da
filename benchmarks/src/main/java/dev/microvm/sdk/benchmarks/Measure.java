package dev.microvm.sdk.benchmarks;

import java.io.IOException;

/** A way to time one piece of work. */
interface Measure {
    /** Returns how many runs to take the median of. */
    int runs();

    /** Makes one run, and returns the time that the work takes once. A smoke run is as short as it can be. */
    double nanos(boolean smoke) throws IOException, InterruptedException;
}
