package dev.wadi.camel;

import dev.wadi.camel.http.NonBlocking;
import dev.wadi.cesql.Cesql;
import dev.wadi.consume.EventConsumer;
import dev.wadi.consume.Policy;
import dev.wadi.consume.Selection;
import dev.wadi.event.Filter;
import dev.wadi.event.Patterns;
import dev.wadi.event.Rejection;
import dev.wadi.log.FurtherStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.camel.Consumer;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.support.DefaultEndpoint;
import org.apache.camel.util.TimeUtils;
import org.jspecify.annotations.Nullable;

/** One {@code eventlog:NAME} with its options, which docs/endpoints.md describes. */
public final class EventLogEndpoint extends DefaultEndpoint implements NonBlocking {
    private final EventLogComponent log;
    private final String name;
    private @Nullable String tenant;
    private @Nullable String types;
    private @Nullable String resources;
    private @Nullable String filter;
    private @Nullable String subject;
    private @Nullable String stream;
    private String start = "end";
    private @Nullable String end;
    private int concurrency = Policy.DEFAULT.concurrency();
    private boolean ordered;
    private boolean headersOnly;
    private boolean previousOffset;
    private boolean perNode;
    private Duration ackWait = Policy.DEFAULT.ackWait();
    private int maxDeliveries = Policy.DEFAULT.maxDeliveries();
    private @Nullable String backoff;

    EventLogEndpoint(String uri, EventLogComponent log, String name) {
        super(uri, log);
        this.log = log;
        this.name = name;
    }

    @Override
    public Producer createProducer() {
        if (stream != null || subject != null) {
            throw new IllegalArgumentException(
                    "'to: eventlog:' stores in the log, and takes no 'stream' or 'subject'. Make the log a source of"
                            + " the further stream.");
        }
        return new EventLogProducer(this, log.writer, log.events, tenant);
    }

    @Override
    public Consumer createConsumer(Processor processor) throws Exception {
        EventLogConsumer consumer = new EventLogConsumer(
                this,
                processor,
                log,
                new EventLogConsumer.Options(
                        EventConsumer.requireName(name), selection(), policy(), perNode, previousOffset));
        configureConsumer(consumer);
        return consumer;
    }

    private Selection selection() {
        return new Selection(
                FurtherStream.LOG.equalsIgnoreCase(stream) ? null : stream,
                subject,
                tenant,
                new Filter(
                        patterns("types", types),
                        patterns("resources", resources),
                        Patterns.ANY,
                        filter == null ? null : Cesql.parse(filter)),
                offset("start", start, Map.of("beginning", Selection.BEGINNING, "end", Selection.NOW)),
                end == null ? Selection.NEVER : offset("end", end, Map.of("now", Selection.NOW)));
    }

    private Policy policy() {
        List<Duration> pauses = Policy.DEFAULT.backoff();
        if (backoff != null) {
            if (!split(backoff).stream().allMatch(time -> time.matches("(\\d{1,9}(ms|s|m|h))+|\\d{1,9}"))) {
                throw Rejection.invalid("backoff", "'backoff' takes times such as 1s or 1s,30s,5m.");
            }
            pauses = split(backoff).stream().map(TimeUtils::toDuration).toList();
        }
        return new Policy(concurrency, ordered, headersOnly, ackWait, maxDeliveries, pauses, null);
    }

    private static Patterns patterns(String option, @Nullable String list) {
        if (list != null && split(list).isEmpty()) {
            throw Rejection.invalid(option, "'" + option + "' is empty. Leave it out to read all.");
        }
        return list == null ? Patterns.ANY : Patterns.of(split(list));
    }

    private static List<String> split(String list) {
        return Arrays.stream(list.split(","))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    private static long offset(String option, String value, Map<String, Long> words) {
        Long named = words.get(value);
        if (named == null && !value.matches("[1-9]\\d{0,17}")) {
            throw Rejection.invalid(
                    option,
                    "'" + option + "' must be an offset from 1 or one of "
                            + words.keySet().stream().sorted().toList() + ", not " + Rejection.quote(value) + ".");
        }
        return named != null ? named : Long.parseLong(value);
    }

    public void setTenant(String tenant) {
        this.tenant = tenant;
    }

    public void setTypes(String types) {
        this.types = types;
    }

    public void setResources(String resources) {
        this.resources = resources;
    }

    public void setFilter(String filter) {
        this.filter = filter;
    }

    public void setSubject(String subject) {
        this.subject = subject;
    }

    public void setStream(String stream) {
        this.stream = stream;
    }

    public void setStart(String start) {
        this.start = start;
    }

    public void setEnd(String end) {
        this.end = end;
    }

    public void setConcurrency(int concurrency) {
        this.concurrency = concurrency;
    }

    public void setOrdered(boolean ordered) {
        this.ordered = ordered;
    }

    public void setHeadersOnly(boolean headersOnly) {
        this.headersOnly = headersOnly;
    }

    public void setPreviousOffset(boolean previousOffset) {
        this.previousOffset = previousOffset;
    }

    public void setPerNode(boolean perNode) {
        this.perNode = perNode;
    }

    public void setAckWait(Duration ackWait) {
        this.ackWait = ackWait;
    }

    public void setMaxDeliveries(int maxDeliveries) {
        this.maxDeliveries = maxDeliveries;
    }

    public void setBackoff(String backoff) {
        this.backoff = backoff;
    }
}
