package dev.wadi.web.signalr;

import dev.wadi.event.Rejection;
import dev.wadi.event.Rejection.Reason;
import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** A client's input, cut into messages at each separator however the transport divided it. */
final class Records {
    static final byte SEPARATOR = 0x1E;
    static final int MAX_RECORD_BYTES = 64 << 10;
    static final int MAX_WAITING_BYTES = 1 << 20;

    private static final int OVERHEAD_BYTES = 24;

    private final Queue<byte[]> complete = new ArrayDeque<>(2);
    private @Nullable ByteArrayOutputStream partial;
    private int waitingBytes;

    /** Throws a {@link Rejection} when a bound is passed. The input cannot be read on after that. */
    void add(byte[] input) {
        int start = 0;
        for (int i = 0; i < input.length; i++) {
            if (input[i] == SEPARATOR) {
                enqueue(extend(input, start, i).toByteArray());
                partial = null;
                start = i + 1;
            }
        }
        if (start < input.length) {
            partial = extend(input, start, input.length);
        }
    }

    /** The oldest whole message, without its separator. */
    byte @Nullable [] next() {
        byte[] record = complete.poll();
        if (record != null) {
            waitingBytes -= record.length + OVERHEAD_BYTES;
        }
        return record;
    }

    /** How much memory the input that waits may take. */
    long bytes() {
        return waitingBytes + (partial == null ? 0 : 2L * partial.size());
    }

    private ByteArrayOutputStream extend(byte[] input, int from, int to) {
        ByteArrayOutputStream record = partial == null ? new ByteArrayOutputStream(to - from) : partial;
        if (record.size() + to - from > MAX_RECORD_BYTES) {
            throw new Rejection(
                    Reason.TOO_LARGE, "A message may take " + MAX_RECORD_BYTES + " bytes, and ends with 0x1E.");
        }
        record.write(input, from, to - from);
        return record;
    }

    private void enqueue(byte[] record) {
        waitingBytes += record.length + OVERHEAD_BYTES;
        if (waitingBytes > MAX_WAITING_BYTES) {
            throw new Rejection(Reason.OVERLOADED, "Too many calls are waiting. Await some before sending more.");
        }
        complete.add(record);
    }
}
