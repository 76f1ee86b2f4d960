package dev.wadi.consume;

import dev.wadi.event.Event;
import dev.wadi.event.Filter;
import dev.wadi.event.Patterns;
import dev.wadi.log.Query;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Which events a consumer gets. A name is bound to its selection, because a reader acks what it does not select.
 *
 * @param stream a further stream, or null for the log
 * @param subject a filter in NATS' own syntax
 * @param tenant null for all
 * @param start where a new consumer begins: an offset, {@link #BEGINNING} or {@link #NOW}
 * @param end its last offset, {@link #NOW} or {@link #NEVER}
 */
public record Selection(
        @Nullable String stream,
        @Nullable String subject,
        @Nullable String tenant,
        Filter filter,
        long start,
        long end) {
    public static final long BEGINNING = 0;

    /** The end of the log at the moment when the consumer is first made. */
    public static final long NOW = -1;

    public static final long NEVER = Long.MAX_VALUE;

    public Selection {
        Policy.require(tenant == null || !tenant.isBlank(), "tenant", "is empty. Leave it out to read all tenants");
        Policy.require(end == NOW || end >= start, "end", "lies before 'start'");
        Policy.require(end != NOW || start != NOW, "end", "is 'now', which leaves nothing to read. Set 'start' too");
    }

    boolean admits(Event event) {
        var expression = filter.expression();
        return (tenant == null || tenant.equals(event.tenant()))
                && filter.admits(event)
                && (expression == null || expression.test(event.attributes()));
    }

    boolean admitsAll() {
        return tenant == null && filter.equals(Filter.ALL);
    }

    Query.Slice slice() {
        return new Query.Slice(tenant, filter.types().only(), filter.resources().only());
    }

    /** Whether it is narrower than its subject, or without one, than its slice. */
    boolean discards() {
        return subject != null
                ? !admitsAll()
                : filter.expression() != null
                        || !filter.sources().isAny()
                        || isSeveral(filter.types())
                        || isSeveral(filter.resources());
    }

    /** The same for equal selections. A stored format. */
    public String describe() {
        StringJoiner text = new StringJoiner("; ");
        add(text, "stream", stream);
        add(text, "subject", subject);
        add(text, "tenant", tenant);
        add(text, "types", filter.types().isAny() ? null : filter.types().list());
        add(
                text,
                "resources",
                filter.resources().isAny() ? null : filter.resources().list());
        add(text, "sources", filter.sources().isAny() ? null : filter.sources().list());
        add(text, "filter", filter.expression());
        add(text, "start", start == BEGINNING ? "beginning" : start == NOW ? "end" : Long.toString(start));
        add(text, "end", end == NEVER ? null : end == NOW ? "now" : Long.toString(end));
        return text.toString();
    }

    private static boolean isSeveral(Patterns patterns) {
        return !patterns.isAny() && patterns.only() == null;
    }

    private static void add(StringJoiner text, String option, @Nullable Object value) {
        if (value != null) {
            text.add(option + ": " + value);
        }
    }
}
