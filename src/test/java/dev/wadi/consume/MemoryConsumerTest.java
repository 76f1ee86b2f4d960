package dev.wadi.consume;

import dev.wadi.log.EventLog;
import dev.wadi.log.memory.MemoryLog;

class MemoryConsumerTest extends ConsumerContract {
    private static final int CAPACITY = 4000;

    @Override
    protected EventLog open() {
        return new MemoryLog(CAPACITY, Long.MAX_VALUE);
    }

    @Override
    protected void expireThrough(long offset) {
        store("filler", (int) (CAPACITY + offset - log.reader().bounds().last()));
    }
}
