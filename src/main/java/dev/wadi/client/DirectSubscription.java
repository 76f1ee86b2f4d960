package dev.wadi.client;

import dev.wadi.consume.ConsumerStats;
import dev.wadi.consume.EventConsumer;
import dev.wadi.consume.Handler;
import dev.wadi.consume.Loss;
import dev.wadi.consume.Selection;
import dev.wadi.event.Filter;
import dev.wadi.event.Patterns;
import dev.wadi.log.Consumers;
import dev.wadi.log.Entry;
import dev.wadi.log.Trace;
import dev.wadi.trace.Tracing;

/** This replica's part in the service's consumer, which retries and buries events as a consumer route's does. */
final class DirectSubscription implements PubSubSubscriber.Subscription {
    private final EventConsumer consumer;

    DirectSubscription(
            Consumers consumers,
            String name,
            Interest interest,
            EventHandler handler,
            Tracing tracing,
            OffsetStore offsets) {
        Selection selection = new Selection(
                null,
                null,
                interest.tenant(),
                new Filter(interest.types(), interest.resources(), Patterns.ANY, null),
                interest.startsAtBeginning() ? Selection.BEGINNING : Selection.NOW,
                Selection.NEVER);
        Handler adapter = new Handler() {
            @Override
            public void handle(Entry entry, int attempt) throws Exception {
                tracing.process(
                        name,
                        entry.event(),
                        Trace.in(entry.headers()::get),
                        attempt,
                        trace -> handler.handle(new Received(entry.event(), attempt)));
            }

            @Override
            public void missed(Loss loss) {
                if (loss.kind() != Loss.Kind.RECREATED) {
                    handler.missed(loss);
                }
            }
        };
        consumer = new EventConsumer(name, selection, interest.policy(), adapter, new ConsumerStats());
        try {
            consumer.startShared(consumers, new MirroredPositions(consumers.positions(), offsets, selection));
        } catch (RuntimeException e) {
            consumer.close();
            throw e;
        }
    }

    @Override
    public void close() {
        consumer.close();
    }
}
