package dev.wadi.admin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.wadi.consume.EventConsumer;
import dev.wadi.event.Json;
import dev.wadi.event.Rejection;
import dev.wadi.log.Consumers;
import dev.wadi.log.DeadLetters;
import dev.wadi.log.Entry;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import org.apache.camel.Message;

/** The admin API for dead letters and consumers. The scope {@code admin} reaches those of every tenant. */
public final class ConsumerRoutes extends AdminRoutes {
    private static final String LETTER = "dead-letters/{consumer}/{id}";
    private static final String NAME = "[A-Za-z0-9_-]{1,240}";
    private static final String NAME_RULE = "letters, digits, '_' and '-'";

    private final Consumers consumers;
    private final DeadLetters letters;

    public ConsumerRoutes(Consumers consumers) {
        this.consumers = consumers;
        this.letters = consumers.deadLetters();
    }

    @Override
    public void configure() {
        admin("dead-list", "GET", "dead-letters", this::list);
        admin("dead-show", "GET", LETTER, this::show);
        admin("dead-redrive", "POST", LETTER + "/redrive", request -> change(request, "redriven", letters::redrive));
        admin("dead-drop", "DELETE", LETTER, request -> change(request, "dropped", letters::drop));
        admin("consumer-forget", "DELETE", "consumers/{consumer}", this::forget);
    }

    private Object list(Message request) {
        String limit = parameter(request, "limit", "[1-9]\\d{0,2}|1000", "a number from 1 to 1000");
        return letters.list(
                parameter(request, "consumer", NAME, NAME_RULE),
                parameter(request, "after", "\\d{1,18}", "the 'next' of the page before"),
                limit == null ? 100 : Integer.parseInt(limit));
    }

    private Object show(Message request) {
        DeadLetters.Letter letter = letters.find(name(request, "consumer"), name(request, "id"));
        Entry entry = letter == null ? null : letters.entry(letter);
        if (entry == null) {
            throw noLetter(request);
        }
        ObjectNode shown = Json.MAPPER.valueToTree(letter);
        return shown.putRawValue("event", new RawValue(entry.event().toString()));
    }

    private static Object change(Message request, String outcome, BiPredicate<String, String> action) {
        if (!action.test(name(request, "consumer"), name(request, "id"))) {
            throw noLetter(request);
        }
        return Map.of(outcome, name(request, "id"));
    }

    private Object forget(Message request) {
        String name = name(request, "consumer");
        if (!EventConsumer.forget(consumers, name)) {
            throw new Rejection(Rejection.Reason.NOT_FOUND, "There is no consumer " + name + ".");
        }
        return Map.of("forgotten", name);
    }

    private static Rejection noLetter(Message request) {
        return new Rejection(
                Rejection.Reason.NOT_FOUND,
                "The consumer " + name(request, "consumer") + " has no dead letter " + name(request, "id") + ".");
    }

    private static String name(Message request, String name) {
        return Objects.requireNonNull(parameter(request, name, NAME, NAME_RULE));
    }
}
