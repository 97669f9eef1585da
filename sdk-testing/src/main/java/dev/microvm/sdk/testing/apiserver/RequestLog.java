package dev.microvm.sdk.testing.apiserver;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The latest requests, within a bound on their number and on the size of their bodies. */
final class RequestLog {
    private static final int MAX_REQUESTS = 10_000;
    private static final long MAX_BYTES = 16L * 1024 * 1024;

    private final Deque<RecordedRequest> requests = new ArrayDeque<>();
    private long bytes;

    synchronized void add(RecordedRequest request) {
        requests.add(request);
        bytes += request.size();
        while (requests.size() > MAX_REQUESTS || bytes > MAX_BYTES) {
            bytes -= requests.remove().size();
        }
    }

    synchronized List<RecordedRequest> snapshot() {
        return List.copyOf(requests);
    }

    synchronized void clear() {
        requests.clear();
        bytes = 0;
    }
}
