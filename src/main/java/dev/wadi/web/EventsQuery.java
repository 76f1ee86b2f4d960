package dev.wadi.web;

import static dev.wadi.event.Rejection.invalid;
import static dev.wadi.event.Rejection.quote;

import dev.wadi.subscribe.Request;
import io.vertx.core.MultiMap;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The query of {@code GET /api/eventing/events}. */
public record EventsQuery(MultiMap parameters) {
    private static final List<String> NAMES =
            List.of("type", "resource", "source", "filter", "from", "after", "epoch", "to", "client", "limit");

    /** A mistyped filter would deliver more than was meant, so an unknown name is refused. */
    public EventsQuery {
        for (String name : parameters.names()) {
            boolean cacheBuster = name.startsWith("_");
            if (!NAMES.contains(name.toLowerCase(Locale.ROOT))
                    && !name.equalsIgnoreCase(Gate.TOKEN_PARAMETER)
                    && !cacheBuster) {
                throw invalid(
                        "query", "There is no parameter " + quote(name) + ". Use " + String.join(", ", NAMES) + ".");
            }
        }
    }

    /** {@code after} wins over {@code from}, so that a client can resume by adding to its first URL. */
    public CompletableFuture<Request> request(FilterParser filters) {
        String end = single("to");
        long to = end == null ? Request.FOREVER : to(end);
        String start = single("from");
        long byDefault = end == null ? Request.END : Request.BEGINNING;
        long from = start == null ? byDefault : from(start);
        requireInOrder(from, to);
        String resume = single("after");
        long after = resume == null ? from : offset("after", resume, "an offset");
        String epoch = single("epoch");
        String client = Objects.requireNonNullElse(single("client"), "client");
        return filters.parse(
                        parameters.getAll("type"),
                        parameters.getAll("resource"),
                        parameters.getAll("source"),
                        single("filter"))
                .thenApply(filter -> new Request(filter, false, after, epoch, to, client, Request.PAGE_EVENTS));
    }

    /** An inclusive start, as {@link Request#after}. */
    public static long from(String text) {
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "beginning" -> Request.BEGINNING;
            case "end" -> Request.END;
            default -> Math.max(0, offset("from", text, "beginning, end or an offset") - 1);
        };
    }

    public static long to(String text) {
        return text.strip().equalsIgnoreCase("now") ? Request.NOW : offset("to", text, "now or an offset");
    }

    public static void requireInOrder(long from, long to) {
        if (from > to) {
            throw invalid("to", "'to' lies before 'from'. Swap them.");
        }
    }

    public static long offset(String name, String text, String expected) {
        if (!text.strip().matches("[0-9]{1,18}")) {
            throw invalid(name, "'" + name + "' must be " + expected + ", not " + quote(text) + ".");
        }
        return Long.parseLong(text.strip());
    }

    /** Null if it is absent or empty. */
    public @Nullable String single(String name) {
        List<String> values = parameters.getAll(name);
        if (values.size() > 1) {
            throw invalid(name, "'" + name + "' is given twice. Keep one.");
        }
        return values.isEmpty() || values.get(0).isEmpty() ? null : values.get(0);
    }
}
