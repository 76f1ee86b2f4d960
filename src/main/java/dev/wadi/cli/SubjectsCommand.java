package dev.wadi.cli;

import dev.wadi.Backends;
import dev.wadi.admin.SubjectTally;
import dev.wadi.admin.SubjectWatch;
import dev.wadi.log.jetstream.NatsAddress;
import dev.wadi.settings.Key;
import dev.wadi.settings.Values;
import io.nats.client.Connection;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "subjects",
        description = "Prints each subject that is published to on NATS, and marks those that no stream captures."
                + " Prints the counts when it ends.")
final class SubjectsCommand implements Callable<Integer> {
    private static final Duration STREAMS_EVERY = Duration.ofSeconds(5);

    @Parameters(arity = "0..1", paramLabel = "FILTER", description = "A NATS subject filter. Default: '>', all.")
    String filter = ">";

    @Option(names = "--for", paramLabel = "TIME", description = "Such as 30s. Default: until Ctrl-C.")
    @Nullable
    String time;

    @Option(names = "--max", description = "How many captured subjects to list, and how many others. Default: 1000.")
    int max = 1000;

    @Override
    public Integer call() throws Exception {
        if (!filter.matches(SubjectWatch.FILTER)) {
            throw new IllegalArgumentException("FILTER must be a NATS subject filter, such as 'events.local.*.>'.");
        }
        if (max < 1) {
            throw new IllegalArgumentException("--max must be 1 or more.");
        }
        long millis;
        try {
            millis = time == null ? Long.MAX_VALUE : Values.duration(time).toMillis();
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("--for has a bad value: " + e.getMessage() + ".");
        }
        Connection connection = connect();
        SubjectTally tally = new SubjectTally(max);
        SubjectWatch watch = new SubjectWatch(connection, tally);
        watch.start(filter, subject -> System.err.println("new: " + tally.describe(subject)));
        System.err.println(
                "Watching " + filter + (time == null ? ". Ctrl-C prints the counts." : " for " + time + "."));
        // The process ends with this command, so one hook serves the end of the time and Ctrl-C alike.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> finish(watch, tally, connection), "wadi-stop"));
        for (; millis > 0; millis -= STREAMS_EVERY.toMillis()) {
            TimeUnit.MILLISECONDS.sleep(Math.min(millis, STREAMS_EVERY.toMillis()));
            try {
                watch.lookAtStreams();
            } catch (IOException e) {
                System.err.println(e.getMessage());
            }
        }
        return 0;
    }

    private static Connection connect() throws IOException, InterruptedException {
        Vertx vertx = Vertx.vertx();
        NatsAddress address = new Backends(Main.settings(), vertx).natsAddress();
        vertx.close();
        try {
            return address.connect("wadi-subjects");
        } catch (IOException e) {
            throw new IOException(
                    "Cannot connect to NATS at " + address + ". Check " + Key.NATS_URL + " and the credentials.", e);
        }
    }

    private static void finish(SubjectWatch watch, SubjectTally tally, Connection connection) {
        watch.close();
        System.out.print(tally.table());
        long dropped = connection.getStatistics().getDroppedCount();
        if (dropped > 0) {
            System.err.println(dropped + " messages came too fast to be counted. Narrow the filter.");
        }
    }
}
