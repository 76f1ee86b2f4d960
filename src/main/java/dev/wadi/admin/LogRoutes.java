package dev.wadi.admin;

import dev.wadi.consume.ConsumerStats;
import dev.wadi.event.Rejection;
import dev.wadi.log.Bounds;
import dev.wadi.log.EventLog;
import dev.wadi.log.jetstream.JetStreamLog;
import dev.wadi.log.jetstream.StreamReport;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.apache.camel.Message;
import org.jspecify.annotations.Nullable;

/** The admin API for the log and its readers. On a log other than JetStream, each member {@code nats} is null. */
public final class LogRoutes extends AdminRoutes {
    private static final int MAX_READERS = 1000;

    record Stream(String log, String epoch, String first, String last, StreamReport.@Nullable Shape nats) {}

    record Consumers(List<Consumer> consumers, @Nullable List<StreamReport.Reader> nats) {}

    /** @param lag null while this node does not run the consumer, or cannot tell */
    record Consumer(String name, @Nullable Long lag, long handled, long failures, long deadLetters) {
        static Consumer of(String name, ConsumerStats stats) {
            double lag = stats.lag();
            return new Consumer(
                    name,
                    Double.isNaN(lag) ? null : (long) lag,
                    stats.handled.sum(),
                    stats.failures.sum(),
                    stats.deadLetters.sum());
        }
    }

    private final EventLog eventLog;
    private final @Nullable StreamReport nats;
    private final ConsumerMeters meters;
    private final LiveSubjects subjects;

    public LogRoutes(EventLog eventLog, ConsumerMeters meters, LiveSubjects subjects) {
        this.eventLog = eventLog;
        this.nats = eventLog instanceof JetStreamLog jetStream ? jetStream.report() : null;
        this.meters = meters;
        this.subjects = subjects;
    }

    @Override
    public void configure() {
        admin("stream", "GET", "stream", request -> stream());
        admin("consumers", "GET", "consumers", request -> consumers());
        admin("subjects", "POST", "subjects", this::subjects);
    }

    private Stream stream() {
        Bounds bounds = eventLog.reader().bounds();
        return new Stream(
                eventLog.name(),
                bounds.epoch(),
                Long.toString(bounds.first()),
                Long.toString(bounds.last()),
                nats == null ? null : nats.shape());
    }

    private Consumers consumers() {
        return new Consumers(
                meters.all().entrySet().stream()
                        .map(named -> Consumer.of(named.getKey(), named.getValue()))
                        .toList(),
                nats == null
                        ? null
                        : nats.readers().stream()
                                .sorted(Comparator.comparingLong(StreamReport.Reader::lag)
                                        .reversed()
                                        .thenComparing(StreamReport.Reader::name))
                                .limit(MAX_READERS)
                                .toList());
    }

    private Object subjects(Message request) {
        if (nats == null) {
            throw new Rejection(Rejection.Reason.UNSUPPORTED, "Live subjects need wadi.log=jetstream.");
        }
        // The server drops a connection whose subscription does not fit its control line.
        String shape = "(?=.{1,1000}$)" + SubjectWatch.FILTER;
        String filter = parameter(request, "filter", shape, "a NATS subject filter, such as 'events.local.*.>'");
        return subjects.look(Objects.requireNonNullElse(filter, ">"));
    }
}
