package dev.microvm.sdk.testing.internal.apiserver.http;

/** How the lines of a stream travel on a connection. */
interface Framing {
    /** Writes what precedes the first line. */
    void begin();

    /** Returns the message that carries one line. */
    Object frame(byte[] line);

    /** Writes and flushes what follows the last line. */
    void end();
}
