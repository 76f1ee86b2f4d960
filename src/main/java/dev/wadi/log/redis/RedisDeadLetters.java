package dev.wadi.log.redis;

import dev.wadi.event.Json;
import dev.wadi.event.Rejection;
import dev.wadi.log.DeadLetters;
import dev.wadi.log.Entry;
import dev.wadi.log.Parcels;
import dev.wadi.log.Pull;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Dead letters in hashes beside the log. */
record RedisDeadLetters(Link link) implements DeadLetters {
    /** With this many kept, further letters are refused. */
    private static final int MAX_LETTERS = 100_000;

    @Override
    public boolean beginLast(String consumer, String id) {
        return link.call(about(Command.SADD, "begun", consumer, id)).toLong() == 1;
    }

    @Override
    public void finishLast(String consumer, String id) {
        link.call(about(Command.SREM, "begun", consumer, id));
    }

    @Override
    public void put(Letter letter, Entry entry) {
        Request bury = link.script("bury")
                .arg(letter.consumer())
                .arg(letter.id())
                .arg(Json.bytes(letter))
                .arg(Parcels.pack(entry))
                .arg(MAX_LETTERS);
        if (link.call(bury).toLong() == 0) {
            throw new Rejection(Rejection.Reason.UNAVAILABLE, "There are " + MAX_LETTERS + " dead letters. Drop some.");
        }
    }

    @Override
    public Listing list(@Nullable String consumer, @Nullable String after, int limit) {
        Response page = link.call(link.script("list")
                .arg(Objects.requireNonNullElse(consumer, ""))
                .arg(Objects.requireNonNullElse(after, "0"))
                .arg(limit));
        List<Letter> letters = new ArrayList<>();
        for (int i = 0; i < page.size(); i += 2) {
            letters.add(Parcels.head(page.get(i).toBytes(), Letter.class));
        }
        return new Listing(
                letters,
                letters.size() < limit ? null : page.get(page.size() - 1).toString());
    }

    @Override
    public @Nullable Letter find(String consumer, String id) {
        Response letter = link.find(about(Command.HGET, "letters", consumer, id));
        return letter == null ? null : Parcels.head(letter.toBytes(), Letter.class);
    }

    @Override
    public @Nullable Entry entry(Letter letter) {
        Response parcel = link.find(about(Command.HGET, "parcels", letter.consumer(), letter.id()));
        return parcel == null ? null : Parcels.entry(parcel.toBytes());
    }

    @Override
    public boolean redrive(String consumer, String id) {
        return link.call(link.script("redrive").arg(consumer).arg(id)).toLong() == 1;
    }

    @Override
    public boolean drop(String consumer, String id) {
        return link.call(link.script("drop").arg(consumer).arg(id)).toLong() == 1;
    }

    @Override
    public Pull redriven(String consumer, Duration ackWait) {
        return new GroupPull(
                link,
                new GroupPull.Queue("redriven", consumer, MAX_LETTERS, ackWait, stored -> Parcels.entry(stored.json())),
                null);
    }

    private Request about(Command command, String key, String consumer, String id) {
        return link.command(command, key).arg(consumer + "/" + id);
    }
}
