package dev.wadi.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wadi.auth.Caller;
import dev.wadi.event.Event;
import dev.wadi.event.EventParser;
import dev.wadi.event.MediaType;
import io.nats.client.Connection;
import io.nats.client.JetStream;
import io.nats.client.impl.Headers;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;

/** Stores events with jnats alone, under the subjects and headers and with the bytes that Wadi gives them. */
final class BareWriter {
    /** The events of one tenant and resource. */
    record Series(String subject, Template json, int group) {}

    private static final String ID_PREFIX = "w1-00000000-0000-0000-0000-0000";

    private final JetStream jetStream;
    private final BenchStream stream;
    private final String streamName;
    private final Setup setup;
    private final Unanswered unanswered;

    BareWriter(Connection connection, BenchStream stream, Setup setup) throws IOException {
        this.jetStream = connection.jetStream();
        this.stream = stream;
        this.streamName = stream.name();
        this.setup = setup;
        this.unanswered = new Unanswered(setup);
    }

    Series series(String tenant, int group) {
        byte[] json = Template.inGroup(setup.structured(), group).getBytes(UTF_8);
        Event event = Caller.trusted(tenant, null, null).stamp(EventParser.ACCEPTED.structured(json));
        return new Series(stream.subjects().of(event), new Template(new String(event.toJson(), UTF_8)), group);
    }

    /** Gives the event's number. */
    int store(Series series) {
        int number = Template.takeNumbers(1);
        ByteBuffer json = ByteBuffer.allocate(series.json().length()).order(ByteOrder.LITTLE_ENDIAN);
        series.json().write(json, number, series.group());
        unanswered.add(jetStream.publishAsync(series.subject(), headers(number, streamName), json.array()));
        return number;
    }

    static Headers headers(int number, String stream) {
        return headers(ID_PREFIX + HexFormat.of().toHexDigits(number), stream);
    }

    static Headers headers(String id, String stream) {
        return new Headers()
                .put("Nats-Msg-Id", id)
                .put("Nats-Expected-Stream", stream)
                .put("Content-Type", MediaType.STRUCTURED);
    }

    void awaitAll() {
        unanswered.awaitAll();
    }
}
