package dev.wadi.bench;

/**
 * What a row varies by.
 *
 * @param size the bytes of one event in structured form, as it is published
 * @param tenants how many tenants share the events and the sockets. Group g belongs to tenant g modulo this.
 */
record Setup(int size, int tenants) {
    private static final String ATTRIBUTES = "\"source\":\"/field\",\"type\":\"reading\",\"resourceid\":\"r%g\","
            + "\"datacontenttype\":\"application/json\",";
    private static final String STRUCTURED = "{\"specversion\":\"1.0\",\"id\":\"%i\"," + ATTRIBUTES + "\"data\":";
    private static final String DATA = "{\"t\":\"%t\",\"value\":21.375,\"unit\":\"celsius\",\"note\":\"";
    private static final int UNPADDED = new Template(STRUCTURED + DATA + "\"}}").length();

    /** No round stores more than this: a million events of 2 KB. */
    static final long ROUND_BYTES = 2_048_000_000;

    Setup {
        if (size < UNPADDED || size > 65_536 || tenants < 1 || tenants > 1000) {
            throw new IllegalArgumentException(
                    "An event has from " + UNPADDED + " bytes to 64 KB, and there are from 1 to 1,000 tenants.");
        }
    }

    /** This and the next two are the text of a {@link Template}. */
    String data() {
        return DATA + "x".repeat(size - UNPADDED) + "\"}";
    }

    String structured() {
        return STRUCTURED + data() + "}";
    }

    String shortForm() {
        return "{" + ATTRIBUTES + "\"data\":" + data() + "}";
    }

    String tenant(int group) {
        return "t%03d".formatted(group % tenants);
    }

    /** How many resources the rows without an audience publish to. */
    int resources() {
        return Math.max(100, tenants);
    }

    /** As many events as wanted, or as fit the bytes; at least one. */
    int atMost(int wanted, long bytes) {
        return (int) Math.max(1, Math.min(wanted, bytes / size));
    }

    String sizeText() {
        return size % 1024 == 0 ? size / 1024 + " KB" : size + " B";
    }
}
