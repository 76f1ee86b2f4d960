package dev.wadi.client;

import static dev.wadi.testing.Programs.unchecked;

import dev.wadi.consume.Loss;
import dev.wadi.testing.Programs;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A handler that keeps what it is given, and may then do more. */
class Inbox implements EventHandler {
    final BlockingQueue<Received> events = new LinkedBlockingQueue<>();
    final BlockingQueue<Loss> losses = new LinkedBlockingQueue<>();
    private final EventHandler then;

    Inbox() {
        this(event -> {});
    }

    Inbox(EventHandler then) {
        this.then = then;
    }

    @Override
    public void handle(Received event) throws Exception {
        events.add(event);
        then.handle(event);
    }

    @Override
    public void missed(Loss loss) {
        losses.add(loss);
    }

    Received next() {
        return take(events);
    }

    List<String> ids(int count) {
        return Stream.generate(this::next)
                .limit(count)
                .map(received -> received.event().id())
                .toList();
    }

    static <T> T take(BlockingQueue<T> queue) {
        return Objects.requireNonNull(
                unchecked(() -> queue.poll(Programs.PATIENCE.toSeconds(), TimeUnit.SECONDS)), "Nothing came");
    }
}
