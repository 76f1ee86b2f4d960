package dev.wadi.bench;

/**
 * An event's number as it stands in the event's data: eight letters between two {@code @}. No protocol escapes these, so
 * a reader finds them without parsing frames or JSON.
 */
final class Mark {
    static final int BYTES = 10;
    static final byte EDGE = '@';

    private static final long ALL_A = 0x6161616161616161L;

    private Mark() {}

    /** One letter for each four bits, to be written in one step. */
    static long letters(int number) {
        long bits = Integer.toUnsignedLong(number);
        bits = (bits | bits << 16) & 0x0000ffff0000ffffL;
        bits = (bits | bits << 8) & 0x00ff00ff00ff00ffL;
        bits = (bits | bits << 4) & 0x0f0f0f0f0f0f0f0fL;
        return bits + ALL_A;
    }

    /** Negative if these are not a mark's letters. */
    static int number(long letters) {
        long bits = letters - ALL_A;
        if ((bits & 0xf0f0f0f0f0f0f0f0L) != 0) {
            return -1;
        }
        bits = (bits | bits >>> 4) & 0x00ff00ff00ff00ffL;
        bits = (bits | bits >>> 8) & 0x0000ffff0000ffffL;
        return (int) (bits | bits >>> 16);
    }
}
