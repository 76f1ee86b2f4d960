package dev.wadi.web.sse;

import dev.wadi.event.Rejection;
import dev.wadi.event.Text;
import dev.wadi.subscribe.Request;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A position as an event's id, {@code epoch:offset}. The last id of a replay ends in {@code :end}. */
record EventId(String epoch, long offset, boolean finished) {
    static final String HEADER = "Last-Event-ID";

    private static final String FINISHED = ":end";
    private static final Pattern FORM = Pattern.compile("([^:]+):([0-9]{1,18})(" + FINISHED + ")?");

    static EventId parse(String text) {
        Matcher id = FORM.matcher(text);
        if (!id.matches()) {
            throw Rejection.invalid(
                    HEADER, HEADER + " must be an event's id, as in epoch:42, not " + Rejection.quote(text) + ".");
        }
        return new EventId(Text.percentDecode(id.group(1), HEADER), Long.parseLong(id.group(2)), id.group(3) != null);
    }

    /** All that comes before the offset. The epoch is encoded because the first notice repeats the client's own. */
    static String prefix(String epoch) {
        return Text.percentEncode(epoch) + ":";
    }

    /** The same request, going on behind this id. */
    Request resume(Request first) {
        return new Request(
                first.filter(), first.allTenants(), offset, epoch, first.to(), first.client(), first.pageEvents());
    }

    @Override
    public String toString() {
        return prefix(epoch) + offset + (finished ? FINISHED : "");
    }
}
