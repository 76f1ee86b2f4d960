package dev.wadi.log.memory;

import dev.wadi.log.Condition;
import dev.wadi.log.Outgoing;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The last offset of each subject and resource that the log still has events of. Its owner locks it. */
final class LastOffsets {
    /** In offset order. */
    private final Map<String, Long> offsets = new LinkedHashMap<>();

    private long last;

    void note(Outgoing event, long offset) {
        last = offset;
        for (String key : List.of(event.subject(), event.resourceSubjects())) {
            offsets.remove(key);
            offsets.put(key, offset);
        }
    }

    void expireBefore(long first) {
        Iterator<Long> oldest = offsets.values().iterator();
        while (oldest.hasNext() && oldest.next() < first) {
            oldest.remove();
        }
    }

    /** Throws the conflict if the condition does not hold. */
    void require(Condition condition, Outgoing event) {
        long current = switch (condition.scope()) {
            case SUBJECT -> offsets.getOrDefault(event.subject(), 0L);
            case RESOURCE -> offsets.getOrDefault(event.resourceSubjects(), 0L);
            case STREAM -> last;
        };
        if (current != condition.offset()) {
            throw condition.conflict(current);
        }
    }
}
