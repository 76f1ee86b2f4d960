package dev.wadi.admin;

import io.nats.client.Connection;
import io.nats.client.JetStreamApiException;
import io.nats.client.api.StreamInfo;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.camel.CamelContext;
import org.apache.camel.Message;
import org.apache.camel.component.nats.NatsConfiguration;
import org.apache.camel.component.nats.NatsConstants;
import org.apache.camel.component.nats.NatsConsumer;
import org.apache.camel.component.nats.NatsEndpoint;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.support.DefaultHeaderFilterStrategy;

/** Listens on core NATS and counts what is published there. It never answers a message. */
public final class SubjectWatch implements AutoCloseable {
    /** What a NATS subject filter looks like. */
    public static final String FILTER = "(([^\\s.*>]+|\\*)\\.){0,64}([^\\s.*>]+|[*>])";

    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final CamelContext camel = new DefaultCamelContext();
    private final Connection connection;
    private final SubjectTally tally;

    /** The connection stays its owner's. */
    public SubjectWatch(Connection connection, SubjectTally tally) {
        this.connection = connection;
        this.tally = tally;
    }

    /** Returns once the server knows of the subscription. */
    public void start(String filter, Consumer<String> onNewSubject) throws Exception {
        lookAtStreams();
        camel.start();
        NatsEndpoint endpoint = camel.getEndpoint("nats:subjects", NatsEndpoint.class);
        NatsConfiguration nats = endpoint.getConfiguration();
        nats.setTopic(filter);
        nats.setConnection(connection);
        nats.setFlushConnection(false);
        // By default camel-nats replies, and a publisher would take that for JetStream's acknowledgement.
        nats.setReplyToDisabled(true);
        // No header is let in, or a publisher could set the one in which camel-nats gives the subject.
        DefaultHeaderFilterStrategy noHeaders = new DefaultHeaderFilterStrategy();
        noHeaders.setInFilterPattern("(?s).*");
        nats.setHeaderFilterStrategy(noHeaders);

        NatsConsumer consumer = (NatsConsumer) endpoint.createConsumer(exchange -> {
            String subject = exchange.getIn().getHeader(NatsConstants.NATS_SUBJECT, String.class);
            if (subject != null && isPublished(subject, exchange.getIn()) && tally.count(subject)) {
                onNewSubject.accept(subject);
            }
        });
        camel.addService(consumer);
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!consumer.isActive()) {
            if (System.nanoTime() - deadline > 0) {
                throw new IOException("Cannot subscribe to " + filter + ".");
            }
            TimeUnit.MILLISECONDS.sleep(5);
        }
        connection.flush(PATIENCE);
    }

    /** Streams come and go, so call it now and then. */
    public void lookAtStreams() throws IOException {
        Map<String, String> streams = new HashMap<>();
        try {
            for (StreamInfo stream : connection.jetStreamManagement().getStreams()) {
                String name = stream.getConfiguration().getName();
                stream.getConfiguration().getSubjects().forEach(filter -> streams.put(filter, name));
            }
        } catch (IOException | JetStreamApiException | IllegalStateException e) {
            throw new IOException("JetStream does not list its streams: " + e.getMessage(), e);
        }
        tally.streams(streams);
    }

    /** Not a reply, a call to the server's own API, or a consumer's delivery, which shows its first subject again. */
    private static boolean isPublished(String subject, Message message) {
        return !subject.startsWith("_INBOX.")
                && !subject.startsWith("$")
                && !(message.getHeader(NatsConstants.NATS_REPLY_TO) instanceof String reply
                        && reply.startsWith("$JS.ACK."));
    }

    @Override
    public void close() {
        camel.stop();
    }
}
