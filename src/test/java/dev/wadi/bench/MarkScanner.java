package dev.wadi.bench;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.IntConsumer;

/** Finds the marks in one connection's bytes, wherever reads cut them. It allocates nothing. */
final class MarkScanner {
    private static final int READ_BYTES = 1 << 18;
    private static final long ONES = 0x0101010101010101L;

    interface Source {
        /** As a channel does. */
        int read(ByteBuffer into) throws IOException;
    }

    private final Tally seen = new Tally();
    private final byte[] carry = new byte[Mark.BYTES];
    private final int gap;
    private int carried;
    private int skip;

    /** @param gap the least distance between marks. Nearer ones count as missing. */
    MarkScanner(int gap) {
        this.gap = gap;
    }

    /** One serves all the scanners of a thread. */
    static ByteBuffer newBuffer() {
        return ByteBuffer.allocateDirect(READ_BYTES + Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    }

    Tally seen() {
        return seen;
    }

    /** Reads once, hands over each event's number, and gives the count of bytes read. */
    int read(Source source, ByteBuffer buffer, IntConsumer arrived) throws IOException {
        buffer.clear().limit(READ_BYTES).put(carry, 0, carried);
        int bytes = source.read(buffer);
        if (bytes < 0) {
            throw new EOFException("a subscriber was disconnected after " + seen.count() + " events");
        }
        int end = buffer.position();
        buffer.clear();
        int at = skip;
        while ((at = nextEdge(buffer, at, end)) <= end - Mark.BYTES) {
            int number = buffer.get(at + Mark.BYTES - 1) == Mark.EDGE ? Mark.number(buffer.getLong(at + 1)) : -1;
            if (number < 0) {
                at++;
            } else {
                seen.add(number);
                arrived.accept(number);
                at += gap;
            }
        }
        skip = Math.max(0, at - end);
        carried = Math.max(0, end - at);
        if (carried > 0) {
            buffer.get(at, carry, 0, carried);
        }
        return bytes;
    }

    /** Eight bytes at a time. Without an edge, the later of from and end. */
    private static int nextEdge(ByteBuffer buffer, int from, int end) {
        for (int at = from; at < end; at += Long.BYTES) {
            long word = buffer.getLong(at) ^ (ONES * Mark.EDGE);
            long zeros = (word - ONES) & ~word & (ONES << 7);
            if (zeros != 0) {
                return Math.min(end, at + Long.numberOfTrailingZeros(zeros) / Byte.SIZE);
            }
        }
        return Math.max(from, end);
    }
}
