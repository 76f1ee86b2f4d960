package dev.wadi.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.wadi.auth.Caller;
import dev.wadi.event.EventParser;
import dev.wadi.event.Rejection;
import dev.wadi.event.Rejection.Reason;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A thread that keeps one subscription to the gateway's hub alive: it connects, renews the token and reconnects. */
final class HubSubscription implements PubSubSubscriber.Subscription {
    private static final Logger LOG = LoggerFactory.getLogger(HubSubscription.class);
    private static final String SUBSCRIBE = "Subscribe";
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration TOKEN_CHECK = Duration.ofSeconds(2);
    private static final Duration START_LIMIT = Duration.ofSeconds(20);
    private static final Duration STOP_LIMIT = Duration.ofSeconds(5);
    private static final long MAX_PAUSE_MILLIS = 5000;

    private final CompletableFuture<Boolean> started = new CompletableFuture<>();
    private final String name;
    private final Interest interest;
    private final HubDelivery delivery;
    private final Supplier<String> tokens;
    private final String gateway;
    private final HttpClient http;
    private final Thread thread;
    private volatile Rejection problem =
            new Rejection(Reason.UNAVAILABLE, "The gateway did not confirm the subscription.");
    private int failures;

    HubSubscription(ClientConfig config, String name, Interest interest, HubDelivery delivery) {
        String purpose = "to subscribe through the gateway";
        this.name = name;
        this.interest = interest;
        this.delivery = delivery;
        this.tokens = config.tokens(purpose);
        this.gateway = "ws" + config.url(ClientConfig.GATEWAY_URL, purpose).substring("http".length());
        this.http = config.newHttpClient();
        this.thread = new Thread(this::run, "wadi-" + name);
        thread.setDaemon(false);
        thread.start();
        awaitStart();
    }

    private void awaitStart() {
        try {
            started.get(START_LIMIT.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException e) {
            close();
            throw e.getCause() instanceof RuntimeException cause ? cause : problem;
        } catch (InterruptedException e) {
            close();
            throw Window.interrupted();
        }
    }

    private void run() {
        try {
            while (!delivery.isStopping()) {
                try {
                    connect();
                } catch (RuntimeException e) {
                    recover(e);
                }
            }
        } catch (InterruptedException e) {
            LOG.debug("{} was interrupted as it closed", name);
        } finally {
            delivery.save();
        }
    }

    /** Once it has started, not even a refusal ends it: the next token may be a better one. */
    private void recover(RuntimeException failure) throws InterruptedException {
        Rejection rejection = Rejection.in(failure);
        if ((rejection == null || !rejection.reason().retryable()) && started.completeExceptionally(failure)) {
            delivery.stop();
            return;
        }
        problem = rejection == null ? problem : rejection;
        LOG.warn(
                "{} is not connected and will try again: {}",
                name,
                rejection == null ? failure : rejection.getMessage());
        delivery.save();
        long most = Math.min(MAX_PAUSE_MILLIS, 100L << Math.min(failures++, 10));
        // At random, so that the subscribers of a gateway that restarts do not all come back at once.
        delivery.pause(Duration.ofMillis(ThreadLocalRandom.current().nextLong(most / 2, most)));
    }

    private void connect() throws InterruptedException {
        String token = tokens.get();
        boolean allTenants = needsAllTenants(token);
        URI hub = URI.create(gateway + (allTenants ? "/v1/subscribe-all" : "/v1/subscribe") + "?client="
                + name.substring(name.indexOf('-') + 1));
        try (HubSocket socket = new HubSocket(http, hub, token)) {
            socket.greet();
            socket.invoke(
                    SUBSCRIBE,
                    Map.of(
                            "subscriptionId", name,
                            "filter",
                                    Map.of(
                                            "types",
                                            interest.types().list(),
                                            "resources",
                                            interest.resources().list()),
                            "condition", delivery.condition()));
            long tokenChecked = System.nanoTime();
            while (!delivery.isStopping()) {
                JsonNode message = socket.next(POLL);
                if (message != null) {
                    take(message, allTenants);
                }
                delivery.saveIfDue();
                if (System.nanoTime() - tokenChecked > TOKEN_CHECK.toNanos()) {
                    token = refresh(socket, token);
                    tokenChecked = System.nanoTime();
                }
            }
        }
    }

    /** Only a SAS token shows its tenant; any other is taken to be of the tenant that is wanted. */
    private boolean needsAllTenants(String token) {
        Caller caller = Publisher.claimed(token);
        return interest.tenant() == null || (caller != null && !caller.tenant().equals(interest.tenant()));
    }

    /** A supplier that fails leaves the connection with the token that it has. */
    private String refresh(HubSocket socket, String current) throws InterruptedException {
        String token;
        try {
            token = tokens.get();
        } catch (RuntimeException e) {
            LOG.warn("{} cannot get a new token: {}", name, e.toString());
            return current;
        }
        if (!token.equals(current)) {
            socket.invoke("Refresh", token.strip());
        }
        return token;
    }

    private void take(JsonNode message, boolean allTenants) throws InterruptedException {
        int type = message.path("type").asInt();
        if (type == HubSocket.INVOCATION) {
            byte[] json = message.path("arguments").path(0).asText().getBytes(UTF_8);
            switch (message.path("target").asText()) {
                case "Update" -> delivery.event(EventParser.ACCEPTED.structured(json), allTenants);
                case "Notice" -> delivery.notice(Refusals.json(json));
                default -> LOG.debug("{} passed over a call that it does not know", name);
            }
            // The first notice only repeats the position, and so shows no progress.
            failures = delivery.hasMoved() ? 0 : failures;
        } else if (type == HubSocket.COMPLETION) {
            boolean subscribe = message.path("invocationId").asText().equals(SUBSCRIBE);
            if (subscribe && message.has("error")) {
                throw Refusals.ofHub(message.path("error").asText());
            } else if (message.has("error")) {
                LOG.warn(
                        "The gateway refused the new token of {}: {}",
                        name,
                        message.path("error").asText());
            } else if (subscribe && !started.isDone()) {
                delivery.saveStart();
                started.complete(true);
            }
        }
    }

    @Override
    public void close() {
        delivery.stop();
        if (Thread.currentThread().equals(thread)) {
            return;
        }
        try {
            thread.join(STOP_LIMIT.toMillis());
            thread.interrupt();
            thread.join(STOP_LIMIT.toMillis());
        } catch (InterruptedException e) {
            thread.interrupt();
            Thread.currentThread().interrupt();
        }
    }
}
