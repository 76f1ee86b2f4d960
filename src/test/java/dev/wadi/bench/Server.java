package dev.wadi.bench;

/**
 * Something that takes publishes over HTTP.
 *
 * @param stream where it stores them, or null if they stay in its memory
 */
record Server(int port, Meter meter, BenchStream stream) {
    Server withoutStream() {
        return new Server(port, meter, null);
    }

    long stored() {
        return stream == null ? 0 : stream.last();
    }

    void requireStored(long before, long accepted) {
        long added = stored() - before;
        if (stream != null && added != accepted) {
            throw new IllegalStateException(accepted + " events were accepted and " + added + " stored");
        }
    }

    void forgetIds() throws Exception {
        if (stream != null) {
            stream.forgetIds();
        }
    }

    /** Lets the last round's work end, and frees its disk. */
    void rest() {
        meter.awaitIdle();
        if (stream != null) {
            stream.purge();
        }
    }
}
