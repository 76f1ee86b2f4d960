package dev.wadi.cli;

import dev.wadi.event.Event;
import dev.wadi.subscribe.Notice.Kind;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "replay", description = "Writes history as JSON lines, which 'publish' reads.")
final class Replay implements Callable<Integer> {
    private static final int RECONNECTS = 30;

    @Mixin
    Follower follower = new Follower();

    @Parameters(
            arity = "0..1",
            paramLabel = "FILE",
            description = "Appears once the replay has ended. Default: standard output.")
    @Nullable
    Path file;

    @Option(names = "--force", description = "Replaces FILE if it exists.")
    boolean force;

    @Option(names = "--from", description = "beginning or an offset. Default: beginning.")
    @Nullable
    String from;

    @Option(names = "--to", description = "An offset, or now. Default: now.")
    String to = "now";

    private volatile boolean missed;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (file == null || file.toString().equals("-")) {
            write(new FileOutputStream(FileDescriptor.out));
        } else {
            if (Files.exists(file) && !(force && Files.isRegularFile(file))) {
                throw new IllegalArgumentException(file + " exists. Name another file, or replace it with --force.");
            }
            Path draft = Path.of(file + "." + ProcessHandle.current().pid() + ".part");
            draft.toFile().deleteOnExit();
            long count = write(new FileOutputStream(draft.toFile()));
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            System.err.println("Events written to " + file + ": " + count);
        }
        if (missed) {
            throw new Failure(Failure.INCOMPLETE, "The log no longer has all that was asked for. The rest is written.");
        }
        return 0;
    }

    private long write(OutputStream target) throws IOException, InterruptedException {
        try (OutputStream out = new BufferedOutputStream(target, 1 << 16);
                Progress progress = new Progress("Replayed", 0)) {
            follower.follow(from, to, RECONNECTS, new Follower.Reader() {
                @Override
                public boolean event(byte[] line) throws IOException {
                    out.write(line);
                    progress.add(1);
                    return true;
                }

                @Override
                public void notice(Kind kind, Event notice) {
                    if (kind == Kind.GAP || kind == Kind.RESET) {
                        missed = true;
                        Follower.tell(notice);
                    }
                }
            });
            return progress.count();
        }
    }
}
