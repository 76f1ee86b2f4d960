package dev.wadi.bus;

import dev.wadi.event.Event;
import dev.wadi.log.Subjects;

/** The channels of one environment. A node hears those of both modes, so nodes may change mode one by one. */
public final class Channels {
    public static final String ROOT = "transient.";

    private final String prefix;
    private final boolean single;

    public Channels(String environment, boolean single) {
        this.prefix = ROOT + environment + ".";
        this.single = single;
    }

    String prefix() {
        return prefix;
    }

    String of(Event event) {
        return of(event, single);
    }

    boolean carries(String channel, Event event) {
        return channel.equals(of(event, single)) || channel.equals(of(event, !single));
    }

    private String of(Event event, boolean shared) {
        return prefix + (shared ? "all" : "type." + Subjects.escape(event.type()));
    }
}
