package dev.wadi.subscribe;

import java.util.ArrayList;
import java.util.List;

/** Events that go out together, framed once for each wire format however many subscribers get them. */
public final class Batch {
    /** A wire format. */
    public interface Framing<T> {
        T frame(List<Rendered> events);

        /** The batch is done with the frame. A sink that still needs it holds its own reference. */
        void release(T frame);
    }

    private record Framed<T>(Framing<T> framing, T frame) {
        void release() {
            framing.release(frame);
        }
    }

    private final List<Rendered> events;
    private final List<Framed<?>> frames = new ArrayList<>(1);

    Batch(List<Rendered> events) {
        this.events = events;
    }

    /** In offset order, and never empty. */
    public List<Rendered> events() {
        return events;
    }

    @SuppressWarnings("unchecked") // A frame is only ever paired with the framing that made it.
    public <T> T framed(Framing<T> framing) {
        for (int i = 0; i < frames.size(); i++) {
            if (frames.get(i).framing().equals(framing)) {
                return (T) frames.get(i).frame();
            }
        }
        T frame = framing.frame(events);
        frames.add(new Framed<>(framing, frame));
        return frame;
    }

    long firstOffset() {
        return events.get(0).offset();
    }

    long lastOffset() {
        return events.getLast().offset();
    }

    void release() {
        frames.forEach(Framed::release);
    }
}
