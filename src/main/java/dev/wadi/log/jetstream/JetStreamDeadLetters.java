package dev.wadi.log.jetstream;

import dev.wadi.event.EventParser;
import dev.wadi.event.Json;
import dev.wadi.event.Rejection;
import dev.wadi.log.DeadLetters;
import dev.wadi.log.Entry;
import dev.wadi.log.Pull;
import io.nats.client.Message;
import io.nats.client.api.ConsumerConfiguration;
import io.nats.client.api.MessageInfo;
import io.nats.client.impl.Headers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Dead letters in the ledger. The event is a message of its own, which a listing need not read; beside it stands
 * the letter, under {@code dead} or under {@code redriven}. Each change writes before it removes.
 */
record JetStreamDeadLetters(Ledger ledger) implements DeadLetters {
    private static final Logger LOG = LoggerFactory.getLogger(JetStreamDeadLetters.class);
    private static final String EVENT = "event";
    private static final String DEAD = "dead";
    private static final String REDRIVEN = "redriven";
    private static final String LAST = "last";

    @Override
    public boolean beginLast(String consumer, String id) {
        return ledger.putFirst(key(LAST, consumer, id), new byte[0]);
    }

    @Override
    public void finishLast(String consumer, String id) {
        ledger.remove(key(LAST, consumer, id));
    }

    @Override
    public void put(Letter letter, Entry entry) {
        Headers headers = new Headers();
        for (String name : Entry.Headers.NAMES) {
            String value = entry.headers().get(name);
            if (value != null && !value.contains("Nats-")) {
                headers.put(name, value);
            }
        }
        ledger.put(key(EVENT, letter), headers, Entry.unstamped(entry.event()).toJson());
        ledger.put(key(DEAD, letter), null, Json.bytes(letter));
    }

    @Override
    public Listing list(@Nullable String consumer, @Nullable String after, int limit) {
        String keys = key(DEAD, consumer == null ? "*" : consumer, "*");
        List<Letter> letters = new ArrayList<>();
        long last = after == null ? 0 : Long.parseLong(after);
        while (letters.size() < limit) {
            MessageInfo next = ledger.next(last + 1, keys);
            if (next == null) {
                return new Listing(letters, null);
            }
            letters.add(Ledger.read(next.getData(), Letter.class));
            last = next.getSeq();
        }
        return new Listing(letters, Long.toString(last));
    }

    @Override
    public @Nullable Letter find(String consumer, String id) {
        MessageInfo letter = ledger.get(key(DEAD, consumer, id));
        return letter == null ? null : Ledger.read(letter.getData(), Letter.class);
    }

    @Override
    public @Nullable Entry entry(Letter letter) {
        MessageInfo stored = ledger.get(key(EVENT, letter));
        byte[] json = stored == null ? null : ledger.body(key(EVENT, letter), stored);
        return stored == null || json == null
                ? null
                : Entry.of(
                        letter.epoch(),
                        letter.offset(),
                        EventParser.ACCEPTED.structured(json),
                        MessageDecoder.headers(stored.getHeaders()));
    }

    @Override
    public boolean redrive(String consumer, String id) {
        return take(consumer, id, true);
    }

    @Override
    public boolean drop(String consumer, String id) {
        return take(consumer, id, false);
    }

    private boolean take(String consumer, String id, boolean redrive) {
        MessageInfo stored = ledger.get(key(DEAD, consumer, id));
        if (stored == null) {
            return false;
        }
        Letter letter = Ledger.read(stored.getData(), Letter.class);
        if (redrive) {
            ledger.put(key(REDRIVEN, letter), null, Json.bytes(letter));
        }
        remove(stored.getSeq(), letter);
        return true;
    }

    /** By sequence, so that a letter or an event that was written anew meanwhile stays. */
    private void remove(long sequence, Letter letter) {
        ledger.remove(sequence);
        MessageInfo event = ledger.get(key(EVENT, letter));
        if (event == null) {
            return;
        }
        List<@Nullable MessageInfo> parts = ledger.parts(key(EVENT, letter), event);
        // A letter can move either way between two looks, but not there and back without a new event.
        if (ledger.get(key(REDRIVEN, letter)) == null
                && ledger.get(key(DEAD, letter)) == null
                && ledger.get(key(REDRIVEN, letter)) == null) {
            ledger.remove(event.getSeq());
            // A part that is newer than the event belongs to the next one.
            for (MessageInfo part : parts) {
                if (part != null && part.getSeq() < event.getSeq()) {
                    ledger.remove(part.getSeq());
                }
            }
        }
    }

    @Override
    public Pull redriven(String consumer, Duration ackWait) {
        EventStream stream = ledger.stream();
        Durable durable = new Durable(stream, consumer);
        return new MessagePull(stream, consumer, new MessagePull.Source() {
            // A letter leaves the ledger before its ack, so a new consumer finds just those that are left.
            @Override
            public void prepare() {
                stream.bounds();
                ConsumerConfiguration config = durable.describe(ledger.subject(key(REDRIVEN, consumer, "*")))
                        .ackWait(ackWait)
                        .inactiveThreshold(Duration.ofDays(2))
                        .build();
                boolean fresh = durable.findAlive() == null;
                stream.call(api -> durable.put(api, config, fresh));
            }

            @Override
            public Pull.@Nullable Delivery deliver(Message message) {
                Letter letter = Ledger.read(message.getData(), Letter.class);
                Entry entry = entry(letter);
                if (entry == null) {
                    LOG.warn("The event of the dead letter {} of {} is gone", letter.id(), consumer);
                    return null;
                }
                return redelivery(message, letter, entry);
            }
        });
    }

    private Pull.Delivery redelivery(Message message, Letter letter, Entry entry) {
        return new MessageDelivery(message, entry) {
            @Override
            public void ack() {
                try {
                    remove(Sequences.ofStream(message), letter);
                    super.ack();
                } catch (Rejection e) {
                    LOG.debug("The redriven letter {} stays, and will come again: {}", letter.id(), e.getMessage());
                }
            }
        };
    }

    private static String key(String kind, Letter letter) {
        return key(kind, letter.consumer(), letter.id());
    }

    private static String key(String kind, String consumer, String id) {
        return kind + "." + consumer + "." + id;
    }
}
