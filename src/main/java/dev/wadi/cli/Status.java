package dev.wadi.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.wadi.event.Json;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "status", description = "Prints a node's health and counts. Exits with 0 if it is ready, else with 3.")
final class Status implements Callable<Integer> {
    @Mixin
    InternalPort port = new InternalPort();

    @Override
    public Integer call() throws IOException, InterruptedException {
        HttpResponse<String> health = port.send("GET", "/observe/health/ready");
        if (!health.body().startsWith("{") || !health.body().contains("\"checks\"")) {
            throw new Failure(Failure.OTHER, port.uri("") + " has no health checks. Name a gateway's internal port.");
        }
        boolean ready = health.statusCode() == 200;
        System.out.println(port.uri("") + (ready ? " is ready" : " is not ready") + "\n");
        for (JsonNode check : Json.MAPPER.readTree(health.body()).path("checks")) {
            String message = check.path("message").asText();
            row(check.path("name").asText(), check.path("status").asText() + "  " + message);
        }
        System.out.println();
        List<String> samples =
                port.send("GET", "/observe/metrics").body().lines().toList();
        Duration up = Duration.ofSeconds(sum(samples, "process_uptime_seconds"));
        row(
                "Running for",
                String.format(Locale.ROOT, "%dh %dm %ds", up.toHours(), up.toMinutesPart(), up.toSecondsPart()));
        row("Connections", sum(samples, "wadi_connections"));
        row("Subscriptions", sum(samples, "wadi_subscriptions"));
        row("Events stored", sum(samples, "wadi_published_total{outcome=\"stored\"}"));
        row("Events failed", sum(samples, "wadi_published_total{outcome=\"failed\"}"));
        row("Deliveries", sum(samples, "wadi_delivered_total"));
        row("Feed lag", sum(samples, "wadi_feed_lag"));
        row("Consumer lag", sum(samples, "wadi_consumer_lag"));
        row("Broken route files", sum(samples, "wadi_route_file_broken"));
        return ready ? 0 : Failure.UNAVAILABLE;
    }

    private static long sum(List<String> samples, String name) {
        return (long) samples.stream()
                .filter(sample -> sample.startsWith(name + " ") || sample.startsWith(name + "{"))
                .mapToDouble(sample -> Double.parseDouble(sample.substring(sample.lastIndexOf(' '))))
                .sum();
    }

    private static void row(String name, Object value) {
        System.out.println(String.format("%-20s %s", name, value).stripTrailing());
    }
}
