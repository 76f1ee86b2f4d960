package dev.wadi.cli;

import dev.wadi.event.Event;
import dev.wadi.subscribe.Notice.Kind;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "tail",
        description = "Prints events as JSON lines, and notices on standard error. Reconnects and resumes by itself.")
final class Tail implements Callable<Integer>, Follower.Reader {
    @Mixin
    Follower follower = new Follower();

    @Option(names = "--from", description = "beginning, end or an offset. Default: end.")
    @Nullable
    String from;

    @Option(names = "--to", description = "Ends at this offset, or at 'now'.")
    @Nullable
    String to;

    @Override
    public Integer call() throws IOException, InterruptedException {
        follower.follow(from, to, Integer.MAX_VALUE, this);
        return 0;
    }

    /** Ends without complaint when a program such as head has closed the pipe. */
    @Override
    public boolean event(byte[] line) {
        System.out.write(line, 0, line.length);
        return !System.out.checkError();
    }

    @Override
    public void notice(Kind kind, Event notice) {
        if (kind != Kind.CHECKPOINT) {
            Follower.tell(notice);
        }
    }
}
