package dev.wadi.consume;

import static dev.wadi.testing.Programs.PATIENCE;
import static dev.wadi.testing.Programs.eventually;
import static dev.wadi.testing.Programs.unchecked;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.auth.Caller;
import dev.wadi.event.EventParser;
import dev.wadi.event.Filter;
import dev.wadi.event.Patterns;
import dev.wadi.log.Consumers;
import dev.wadi.log.DeadLetters;
import dev.wadi.log.Entry;
import dev.wadi.log.EventLog;
import dev.wadi.log.Outgoing;
import dev.wadi.log.Query;
import dev.wadi.log.Subjects;
import dev.wadi.log.Trace;
import dev.wadi.testing.Api;
import dev.wadi.testing.Node;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A new log for each test, and consumers on it that record what they get. */
public abstract class Fixture {
    protected static final Duration ACK_WAIT = Duration.ofSeconds(1);
    protected static final Trace TRACE = new Trace("00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01", "a=b");
    protected static final Selection ALL = select(Selection.BEGINNING, Selection.NEVER);
    protected static final Policy QUICK = policy(1, false, 3);
    protected static final Handler SUCCEED = (entry, attempt) -> {};
    protected static final Handler FAIL = (entry, attempt) -> {
        throw new IllegalStateException("no luck");
    };

    protected final String environment = Node.unique("e");
    protected EventLog log;
    private final List<Running> running = new ArrayList<>();

    /** An empty log for {@link #environment}, whose offsets count from 1. */
    protected abstract EventLog open() throws Exception;

    @BeforeEach
    void openLog() throws Exception {
        log = open();
    }

    @AfterEach
    protected void closeLog() {
        List.copyOf(running).forEach(Running::stop);
        log.close();
    }

    protected static Selection select(long start, long end, String... types) {
        Filter filter = new Filter(Patterns.orAny(List.of(types)), Patterns.ANY, Patterns.ANY, null);
        return new Selection(null, null, null, filter, start, end);
    }

    protected static Policy policy(int concurrency, boolean ordered, int maxDeliveries) {
        return new Policy(concurrency, ordered, false, ACK_WAIT, maxDeliveries, List.of(Duration.ofMillis(20)), null);
    }

    /** For a reader that a test drives by hand. */
    protected static Consumers.Spec spec(String name) {
        return new Consumers.Spec(name, null, null, Query.Slice.ALL, false, false, 100, ACK_WAIT, null);
    }

    protected static List<Long> range(long first, long last) {
        return LongStream.rangeClosed(first, last).boxed().toList();
    }

    protected void store(String type, int count) {
        append(LongStream.range(0, count).mapToObj(i -> Api.event(type, "r")).toList());
    }

    protected void append(List<String> events) {
        log.writer().append(events.stream().map(this::outgoing).toList()).join();
    }

    private Outgoing outgoing(String json) {
        var event = EventParser.ACCEPTED.shortForm(json.getBytes(UTF_8)).list().get(0);
        return new Outgoing(Caller.trusted("acme", null, null).stamp(event), new Subjects(environment), TRACE);
    }

    protected List<DeadLetters.Letter> awaitLetters(String consumer, int count) {
        return eventually()
                .until(
                        () -> log.consumers()
                                .deadLetters()
                                .list(consumer, null, 1000)
                                .letters(),
                        letters -> letters.size() == count);
    }

    protected Running start(String name, Selection selection, Policy policy, Handler handler) {
        Running started = new Running(name, selection, policy, handler);
        started.consumer.startShared(log.consumers(), log.consumers().positions());
        running.add(started);
        return started;
    }

    protected Running startOwn(String name, Policy policy, Handler handler) {
        Running started = new Running(name, select(Selection.NOW, Selection.NEVER), policy, handler);
        started.consumer.startOwn(log.reader());
        running.add(started);
        return started;
    }

    protected final class Running implements Handler {
        public final BlockingQueue<Entry> entries = new LinkedBlockingQueue<>();
        public final BlockingQueue<Loss> losses = new LinkedBlockingQueue<>();
        public final ConsumerStats stats = new ConsumerStats();
        private final Handler handler;
        private final EventConsumer consumer;

        private Running(String name, Selection selection, Policy policy, Handler handler) {
            this.handler = handler;
            this.consumer = new EventConsumer(name, selection, policy, this, stats);
        }

        @Override
        public void handle(Entry entry, int attempt) throws Exception {
            entries.add(entry);
            handler.handle(entry, attempt);
        }

        @Override
        public void missed(Loss loss) {
            losses.add(loss);
        }

        public Entry next() {
            return take(entries);
        }

        public Loss nextLoss() {
            return take(losses);
        }

        /** The offsets of the next deliveries. */
        public List<Long> offsets(int count) {
            return LongStream.range(0, count).mapToObj(i -> next().offset()).toList();
        }

        /** Waits until the back end too has everything as settled. */
        public Running drained() {
            eventually().until(() -> {
                stats.lag = Double.NaN;
                eventually().until(() -> !Double.isNaN(stats.lag()));
                return stats.lag() == 0;
            });
            return this;
        }

        public void stop() {
            running.remove(this);
            consumer.close();
        }

        private static <T> T take(BlockingQueue<T> queue) {
            T next = unchecked(() -> queue.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS));
            assertThat(next).isNotNull();
            return next;
        }
    }
}
