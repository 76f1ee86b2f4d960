package dev.wadi.web.signalr;

import static dev.wadi.event.Rejection.invalid;

import dev.wadi.auth.Caller;
import dev.wadi.auth.Scope;
import dev.wadi.event.Filter;
import dev.wadi.event.Rejection;
import dev.wadi.event.Rejection.Reason;
import dev.wadi.subscribe.Batch;
import dev.wadi.subscribe.Notice;
import dev.wadi.subscribe.Request;
import dev.wadi.subscribe.Sink;
import dev.wadi.web.Ending;
import dev.wadi.web.Requests;
import dev.wadi.web.Session;
import io.netty.channel.EventLoop;
import io.vertx.core.http.HttpServerRequest;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The hub protocol for one client, over either transport. Calls take effect in the order sent. For its loop only. */
final class HubConnection {
    static final Ending LEFT = new Ending(1000, "The client closed the connection.", false);

    private static final Ending NO_HANDSHAKE = new Ending(4408, "The handshake did not come in 15 seconds.", true);
    private static final int TICK_SECONDS = 5;
    private static final int MAX_SILENT_TICKS = 3;

    private final Records input = new Records();

    /** By subscription id, the invocation that completes when that subscription has found its start. */
    private final Map<String, String> starting = new HashMap<>(2);

    private final HubRules rules;
    private final EventLoop loop;
    private final String client;
    private final Transport transport;
    private final Session session;
    private boolean greeted;
    private boolean callInProgress;
    private int silentTicks;

    HubConnection(HubRules rules, HttpServerRequest http, Caller caller, String client, Transport transport) {
        this.rules = rules;
        this.loop = Requests.loop(http);
        this.client = client;
        this.transport = transport;
        this.session = rules.sessions().open(http, caller, transport.outbox(), this::hangUp);
        scheduleTick();
    }

    Session session() {
        return session;
    }

    void receive(byte[] bytes) {
        if (session.isClosed()) {
            return;
        }
        try {
            input.add(bytes);
            proceed();
            session.holdInput(input.bytes());
        } catch (Rejection e) {
            session.end(Ending.of(e));
        }
    }

    private void proceed() {
        while (!callInProgress && !session.isClosed()) {
            byte[] record = input.next();
            if (record == null) {
                session.holdInput(input.bytes());
                return;
            }
            if (greeted) {
                handle(record);
            } else {
                greet(record);
            }
        }
    }

    private void greet(byte[] record) {
        try {
            Incoming.parse(record).requireHandshake();
            greeted = true;
            send(Messages.handshake(null));
        } catch (Rejection e) {
            session.end(Ending.of(e));
        }
    }

    private void handle(byte[] record) {
        String invocation = null;
        try {
            Incoming message = Incoming.parse(record);
            invocation = message.invocationId();
            switch (message.type()) {
                case Messages.INVOCATION -> call(message, invocation);
                case Messages.STREAM_INVOCATION -> throw invalid("type", "No method returns a stream. Invoke it.");
                case Messages.CLOSE -> session.end(LEFT);
                default -> {}
            }
        } catch (RuntimeException e) {
            fail(invocation, e);
        }
    }

    private void call(Incoming call, @Nullable String invocation) {
        switch (call.target().toLowerCase(Locale.ROOT)) {
            case "subscribe" -> place(Order.subscribe(call.argument()), invocation);
            case "replay" -> place(Order.replay(call.argument()), invocation);
            case "unsubscribe" -> {
                String id = Members.text(Order.ID, call.argument());
                session.unsubscribe(id);
                complete(starting.remove(id));
                complete(invocation);
            }
            case "refresh" ->
                await(rules.admit(Members.text("token", call.argument())), invocation, caller -> {
                    session.refresh(caller);
                    complete(invocation);
                });
            default ->
                throw invalid(
                        "target",
                        "There is no method " + Rejection.quote(call.target())
                                + ". Use Subscribe, Replay, Unsubscribe or Refresh.");
        }
    }

    private void place(Order order, @Nullable String invocation) {
        if (!session.hasRoomFor(order.id(), rules.maxSubscriptions())) {
            throw new Rejection(
                    Reason.OVERLOADED,
                    "A connection may have " + rules.maxSubscriptions()
                            + " subscriptions (wadi.limits.subscriptions). Unsubscribe from one.");
        }
        await(order.parseFilter(rules.filters()), invocation, filter -> {
            session.subscribe(order.id(), request(order, filter), new HubSink(order.id()));
            complete(invocation == null ? starting.remove(order.id()) : starting.put(order.id(), invocation));
        });
    }

    private Request request(Order order, Filter filter) {
        boolean allTenants = rules.scope() == Scope.ALL_TENANTS;
        return new Request(filter, allTenants, order.after(), order.epoch(), order.to(), client, Request.PAGE_EVENTS);
    }

    /** Holds later messages back until the work is done. */
    private <T> void await(CompletableFuture<T> work, @Nullable String invocation, Consumer<T> next) {
        callInProgress = true;
        Runnable goOn = () -> {
            callInProgress = false;
            proceed();
        };
        Requests.then(loop, work, next.andThen(done -> goOn.run()), failure -> {
            fail(invocation, failure);
            goOn.run();
        });
    }

    private void complete(@Nullable String invocation) {
        if (invocation != null) {
            answer(Messages.completion(invocation, null));
        }
    }

    private void fail(@Nullable String invocation, Throwable failure) {
        Ending error = Ending.of(failure);
        answer(invocation == null ? Messages.error(error) : Messages.completion(invocation, error));
    }

    private void answer(byte[] message) {
        if (transport.backlog() == 0 || session.mayQueueAnswer(message.length)) {
            send(message);
        } else {
            session.end(Ending.STALLED);
        }
    }

    private void send(byte[] message) {
        if (!session.isClosed()) {
            silentTicks = 0;
            transport.send(message);
        }
    }

    private void hangUp(Ending ending) {
        if (!ending.equals(LEFT)) {
            transport.send(greeted ? Messages.close(ending) : Messages.handshake(ending));
        }
        transport.close(ending);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The ticks end with the session.
    private void scheduleTick() {
        loop.schedule(this::tick, TICK_SECONDS, TimeUnit.SECONDS);
    }

    private void tick() {
        if (++silentTicks >= MAX_SILENT_TICKS) {
            if (!greeted) {
                session.end(NO_HANDSHAKE);
            } else if (transport.backlog() == 0) {
                send(Messages.ping());
            }
        }
        if (!session.isClosed()) {
            scheduleTick();
        }
    }

    private final class HubSink implements Sink {
        private final String id;

        HubSink(String id) {
            this.id = id;
        }

        @Override
        public void events(Batch batch) {
            silentTicks = 0;
            transport.send(batch);
        }

        @Override
        public void notice(Notice notice) {
            send(Messages.notice(notice.toJson(id)));
            switch (notice.kind()) {
                case SUBSCRIBED -> complete(starting.remove(id));
                case END -> session.unsubscribe(id);
                default -> {}
            }
        }

        @Override
        public long backlog() {
            return transport.backlog();
        }

        @Override
        public void stalled() {
            session.end(Ending.STALLED);
        }
    }
}
