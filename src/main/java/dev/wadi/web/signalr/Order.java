package dev.wadi.web.signalr;

import static dev.wadi.event.Rejection.invalid;

import com.fasterxml.jackson.databind.JsonNode;
import dev.wadi.event.Filter;
import dev.wadi.event.Rejection;
import dev.wadi.subscribe.Request;
import dev.wadi.web.EventsQuery;
import dev.wadi.web.FilterParser;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What a call of Subscribe or Replay asks for. The positions are those of a {@link Request}. */
record Order(
        String id, Members filter, long after, @Nullable String epoch, long to) {
    static final String ID = "subscriptionId";

    private static final int MAX_NAME_CHARS = 256;

    Order {
        if (id.isEmpty() || id.length() > MAX_NAME_CHARS) {
            throw invalid(ID, "Give a '" + ID + "' of 1 to " + MAX_NAME_CHARS + " characters.");
        }
        if (epoch != null && epoch.length() > MAX_NAME_CHARS) {
            throw invalid("epoch", "'epoch' is too long. Copy it from an event.");
        }
    }

    static Order subscribe(JsonNode argument) {
        Members call = new Members("Subscribe", argument, ID, "filter", "condition");
        Members condition = new Members("condition", call.get("condition"), "offset", "offsetPoint", "epoch");
        return of(call, start(condition), condition.text("epoch"), Request.FOREVER);
    }

    static Order replay(JsonNode argument) {
        Members call = new Members("Replay", argument, ID, "filter", "from", "to", "epoch");
        long from = EventsQuery.from(Objects.requireNonNullElse(call.text("from"), "beginning"));
        long to = EventsQuery.to(Objects.requireNonNullElse(call.text("to"), "now"));
        EventsQuery.requireInOrder(from, to);
        return of(call, from, call.text("epoch"), to);
    }

    CompletableFuture<Filter> parseFilter(FilterParser filters) {
        return filters.parse(
                filter.texts("types"), filter.texts("resources"), filter.texts("sources"), filter.text("expression"));
    }

    private static Order of(Members call, long after, @Nullable String epoch, long to) {
        Members filter = new Members("filter", call.get("filter"), "types", "resources", "sources", "expression");
        return new Order(Objects.requireNonNullElse(call.text(ID), ""), filter, after, epoch, to);
    }

    private static long start(Members condition) {
        String point = condition.text("offsetPoint");
        String offset = Objects.requireNonNullElse(condition.text("offset"), point == null ? "end" : "point");
        return switch (offset.toLowerCase(Locale.ROOT)) {
            case "100", "beginning" -> Request.BEGINNING;
            case "200", "end" -> Request.END;
            case "300", "point" ->
                Math.max(0, EventsQuery.offset("offsetPoint", Objects.requireNonNullElse(point, ""), "an offset") - 1);
            default ->
                throw invalid(
                        "offset",
                        "'offset' must be beginning (100), end (200) or point (300), not " + Rejection.quote(offset)
                                + ". An event's offset goes in 'offsetPoint'.");
        };
    }
}
