package dev.wadi.log.jetstream;

import io.nats.client.Message;

/**
 * The numbers in a delivery's reply subject, {@code $JS.ACK[.DOMAIN.ACCOUNT].STREAM.CONSUMER.DELIVERIES.STREAM_SEQUENCE.
 * CONSUMER_SEQUENCE.TIME.PENDING[.MORE]}. The client library's own reading of it took a tenth of a replay's time in a node.
 */
final class Sequences {
    private static final int SHORT_FORM_DOTS = 8;

    private Sequences() {}

    static long deliveries(Message delivery) {
        return number(delivery.getReplyTo(), 4);
    }

    static long ofStream(Message delivery) {
        return number(delivery.getReplyTo(), 5);
    }

    static long ofConsumer(Message delivery) {
        return number(delivery.getReplyTo(), 6);
    }

    /** How many more messages the consumer had for its reader. The server's count can be wrong either way. */
    static long pending(Message delivery) {
        return number(delivery.getReplyTo(), 8);
    }

    /** @param place in the short form */
    private static long number(String subject, int place) {
        int dots = 0;
        int inShortForm = 0;
        int inLongForm = 0;
        for (int dot = subject.indexOf('.'); dot >= 0; dot = subject.indexOf('.', dot + 1)) {
            dots++;
            inShortForm = dots == place ? dot + 1 : inShortForm;
            inLongForm = dots == place + 2 ? dot + 1 : inLongForm;
        }
        int start = dots > SHORT_FORM_DOTS ? inLongForm : inShortForm;
        int end = subject.indexOf('.', start);
        return Long.parseLong(subject, start, end < 0 ? subject.length() : end, 10);
    }
}
