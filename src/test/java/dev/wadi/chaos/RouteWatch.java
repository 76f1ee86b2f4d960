package dev.wadi.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.wadi.auth.Scope;
import dev.wadi.chaos.History.Seen;
import dev.wadi.testing.Api;
import dev.wadi.testing.Programs;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Follows what the route in route.yaml writes to the gateways' logs, and lists its dead letters. */
final class RouteWatch implements Reader {
    private static final Pattern HANDLED = Pattern.compile("HANDLED (\\d+) (\\S+) (\\{.*})");
    private static final Pattern LOSS = Pattern.compile("lost its place: (its stream was replaced|the offsets)");

    private final List<Seen> handled = new ArrayList<>();
    private final List<String> losses = new ArrayList<>();
    private final Site site;
    private final Pulse pulse;
    private volatile boolean closed;

    RouteWatch(Site site, Pulses pulses) {
        this.site = site;
        this.pulse = pulses.add(Pulse.Of.CONSUMERS, "route");
        site.gateways.forEach(gateway ->
                Programs.background("route", () -> Programs.unchecked(() -> follow(gateway.logFile()))));
    }

    private Path follow(Path file) throws Exception {
        try (InputStream log = Files.newInputStream(file)) {
            for (String unfinished = ""; !closed; Clock.sleep(100)) {
                String text = unfinished + new String(log.readAllBytes(), UTF_8);
                int end = text.lastIndexOf('\n') + 1;
                text.substring(0, end).lines().forEach(this::take);
                unfinished = text.substring(end);
            }
        }
        return file;
    }

    private synchronized void take(String line) {
        Matcher event = HANDLED.matcher(line);
        if (event.find()) {
            handled.add(Events.read(Long.parseLong(event.group(1)), event.group(2), Events.parse(event.group(3))));
            pulse.beat();
        } else if (LOSS.matcher(line).find()) {
            losses.add(line);
        }
    }

    private Set<Long> deadLetters() {
        Api admin = site.gateways.get(0).internal(Events.token("operator", Scope.ADMIN));
        Set<Long> offsets = new HashSet<>();
        for (String after = ""; after != null; ) {
            JsonNode page = admin.get("/api/admin/dead-letters?consumer=" + Site.ROUTE + after)
                    .expect(200)
                    .json();
            page.get("letters")
                    .forEach(letter -> offsets.add(letter.get("offset").asLong()));
            after = page.hasNonNull("next") ? "&after=" + page.get("next").asText() : null;
        }
        return offsets;
    }

    @Override
    public void addTo(History history) {
        Set<Long> dead = deadLetters();
        synchronized (this) {
            history.consumers()
                    .add(new History.Consumer(
                            "route", Site.ROUTE_TENANT, List.copyOf(handled), dead, List.copyOf(losses)));
        }
    }

    @Override
    public void close() {
        closed = true;
    }
}
