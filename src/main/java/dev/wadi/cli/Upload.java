package dev.wadi.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.wadi.event.Attributes;
import dev.wadi.event.Json;
import dev.wadi.event.MediaType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Publishes events in their order, a batch at a time. At a failure, all before the line that it names is published. */
final class Upload {
    private static final int BATCH_EVENTS = 1000;
    private static final int BATCH_BYTES = 1 << 20;
    private static final int ATTEMPTS = 10;

    /** A batch is checked whole, so after these answers none of it is stored. */
    private static final Set<Integer> ONE_EVENTS_FAULT = Set.of(400, 403, 413);

    @SuppressWarnings("ArrayRecordComponent") // Never compared or printed.
    private record Pending(int line, byte[] json) {}

    private final Map<String, Long> outcomes = new LinkedHashMap<>();
    private final List<Pending> batch = new ArrayList<>();
    private final GatewayOptions gateway;
    private final Progress progress;
    private long batchBytes;
    private boolean reached;

    Upload(GatewayOptions gateway, Progress progress) {
        this.gateway = gateway;
        this.progress = progress;
        List.of("stored", "duplicate", "transient", "dropped", "reserved").forEach(name -> outcomes.put(name, 0L));
    }

    /** Gives how many events had each outcome. */
    Map<String, Long> publish(EventFile file) throws IOException, InterruptedException {
        try {
            for (EventFile.Line line = file.next(); line != null; line = file.next()) {
                add(line);
                if (batch.size() == BATCH_EVENTS || batchBytes >= BATCH_BYTES || file.isDrained()) {
                    flush();
                }
            }
        } finally {
            flush();
        }
        return outcomes;
    }

    /** A replay holds Wadi's own events, such as wadi.conflict, which no caller may publish. */
    private void add(EventFile.Line line) {
        if (line.event().type().startsWith(Attributes.RESERVED_TYPES)) {
            count("reserved");
            return;
        }
        byte[] json = line.event().toJson();
        batch.add(new Pending(line.number(), json));
        batchBytes += json.length;
    }

    private void flush() throws IOException, InterruptedException {
        List<Pending> events = List.copyOf(batch);
        batch.clear();
        batchBytes = 0;
        if (!events.isEmpty()) {
            send(events);
        }
    }

    /** Halving a refused batch finds the event at fault, and fits a gateway with smaller limits. */
    private void send(List<Pending> events) throws IOException, InterruptedException {
        HttpResponse<String> answer = post(events);
        if (answer.statusCode() == 200) {
            Json.MAPPER.readTree(answer.body()).forEach(receipt -> count(outcome(receipt)));
        } else if (events.size() > 1 && ONE_EVENTS_FAULT.contains(answer.statusCode())) {
            send(events.subList(0, events.size() / 2));
            send(events.subList(events.size() / 2, events.size()));
        } else {
            throw stoppedAt(events, Failure.refusal(answer.statusCode(), answer.body()));
        }
    }

    private HttpResponse<String> post(List<Pending> events) throws IOException, InterruptedException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        for (Pending event : events) {
            body.write(body.size() == 0 ? '[' : ',');
            body.writeBytes(event.json());
        }
        body.write(']');
        for (int attempt = 1; ; attempt++) {
            try {
                HttpResponse<String> answer = gateway.publish(body.toByteArray(), "Content-Type", MediaType.BATCH);
                reached = true;
                if (Failure.codeOf(answer.statusCode()) != Failure.UNAVAILABLE || attempt == ATTEMPTS) {
                    return answer;
                }
            } catch (Failure unreachable) {
                if (!reached || attempt == ATTEMPTS) {
                    throw stoppedAt(events, unreachable);
                }
            }
            TimeUnit.SECONDS.sleep(1);
        }
    }

    private Failure stoppedAt(List<Pending> events, Failure why) {
        String reason = String.valueOf(why.getMessage()).replace("Event at index 0 of the batch: ", "");
        return why.withMessage("Line " + events.get(0).line() + ": " + reason + " Events published before it: "
                + progress.count() + ".");
    }

    private static String outcome(JsonNode receipt) {
        if (receipt.has("offset")) {
            return receipt.path("duplicate").asBoolean() ? "duplicate" : "stored";
        }
        return receipt.has("dropped") ? "dropped" : "transient";
    }

    private void count(String outcome) {
        outcomes.merge(outcome, 1L, Long::sum);
        progress.add(1);
    }
}
