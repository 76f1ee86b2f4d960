package dev.wadi.client;

import static dev.wadi.testing.Programs.unchecked;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.event.Rejection;
import dev.wadi.event.Rejection.Reason;
import dev.wadi.testing.Node;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;

/** A test that acts as a service, with a name and a tenant of its own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class Service {
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    Site site;
    String tenant;
    String name;
    Identity who;
    Interest all;
    ClientConfig config;
    PubSubClient client;

    abstract String transport();

    @BeforeAll
    void startSite() {
        site = new Site();
    }

    @AfterAll
    void stopSite() {
        site.close();
    }

    @BeforeEach
    void connect() {
        tenant = Node.unique("t");
        name = Node.unique("s");
        who = Identity.token(Node.token(tenant));
        all = Interest.in().forTenant(tenant).withBackoff(Duration.ofMillis(5));
        config = ClientConfig.of(site.settings(transport(), name));
        client = client(config);
    }

    @AfterEach
    void disconnect() throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }

    PubSubClient client(ClientConfig settings) {
        PubSubClient made = unchecked(() -> PubSubClient.connect(settings));
        opened.push(made);
        return made;
    }

    /** A process of the service, which closing ends. */
    PubSubSubscriber subscribe(ClientConfig settings, Interest interest, EventHandler handler) {
        PubSubSubscriber subscriber = unchecked(() -> PubSubSubscriber.connect(settings));
        opened.push(subscriber);
        subscriber.subscribe(interest, handler);
        return subscriber;
    }

    Inbox subscribe(Interest interest) {
        Inbox inbox = new Inbox();
        subscribe(config, interest, inbox);
        return inbox;
    }

    static EventBuilder event(String id) {
        return new EventBuilder("order.placed", "/shop").id(id);
    }

    Published publish(String id) {
        return client.publish(who, event(id).build());
    }

    static Rejection refused(Reason reason, Runnable action) {
        Rejection rejection = org.junit.jupiter.api.Assertions.assertThrows(Rejection.class, action::run);
        assertThat(rejection.reason()).as(rejection.getMessage()).isEqualTo(reason);
        return rejection;
    }
}
