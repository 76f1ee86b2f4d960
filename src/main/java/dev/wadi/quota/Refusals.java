package dev.wadi.quota;

import dev.wadi.event.Rejection;
import dev.wadi.settings.Key;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/** Words and counts the refusals of one quota, which goes by the name of its setting. */
public record Refusals(Key<?> setting, String advice, LongAdder count) {
    Refusals(Key<?> setting, String advice) {
        this(setting, advice, new LongAdder());
    }

    /** The setting comes first, because a WebSocket's close reason is cut short. */
    Rejection refuse(long waitSeconds) {
        count.increment();
        return new Rejection(
                Rejection.Reason.OVERLOADED,
                "Over the quota " + setting + ": " + advice,
                Map.of("quota", setting.toString(), Rejection.RETRY_AFTER, Long.toString(waitSeconds)));
    }
}
