package dev.wadi.camel.files;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a folder's routes and follows its changes. It polls, because change notices miss swapped links, network file
 * systems and folders mounted into containers.
 */
public final class FolderWatch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(FolderWatch.class);
    private static final Duration POLL = Duration.ofMillis(250);

    /** A change counts once it has stood for this many polls, so a file that is being written does not. */
    private static final int SETTLE_POLLS = 2;

    /** A route that did not start is tried again after 4 s, then twice as long each time, up to about 4 minutes. */
    private static final int FIRST_RETRY_POLLS = 16;

    private static final int LAST_RETRY_POLLS = 1024;

    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "wadi-route-files"));
    private final Path folder;
    private final RouteFiles routes;
    private final Consumer<List<FileState>> listener;
    private Map<String, RouteFile> applied;
    private Map<String, RouteFile> seen;
    private long stood;
    private boolean lost;

    /**
     * @param listener hears the files' states now and after each change
     * @throws IOException if a file is broken, with its name and line
     */
    @SuppressWarnings("FutureReturnValueIgnored") // The task handles its failures, and ends with its thread.
    public FolderWatch(Path folder, RouteFiles routes, Consumer<List<FileState>> listener) throws IOException {
        this.folder = folder;
        this.routes = routes;
        this.listener = listener;
        this.applied = RouteFile.readAll(folder);
        this.seen = applied;
        routes.start(applied);
        listener.accept(routes.states());
        thread.scheduleWithFixedDelay(this::poll, POLL.toMillis(), POLL.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void poll() {
        try {
            Map<String, RouteFile> now = RouteFile.readAll(folder);
            lost = false;
            stood = now.equals(seen) ? stood + 1 : 0;
            seen = now;
            if (now.equals(applied) ? isRetryDue() : stood >= SETTLE_POLLS) {
                apply(now);
            }
        } catch (IOException | UncheckedIOException e) {
            if (!lost) {
                LOG.error("The routes go on as they are, since their folder cannot be read: {}", e.getMessage());
            }
            lost = true;
        } catch (RuntimeException | LinkageError | StackOverflowError e) {
            LOG.error("A change to the routes in {} failed", folder, e);
        }
    }

    private boolean isRetryDue() {
        return routes.startFailed()
                && stood >= FIRST_RETRY_POLLS
                && (Long.bitCount(stood) == 1 || stood % LAST_RETRY_POLLS == 0);
    }

    private void apply(Map<String, RouteFile> now) {
        Map<String, RouteFile> old = applied;
        List<FileState> before = routes.states();
        applied = now;
        routes.apply(now);
        listener.accept(routes.states());
        for (FileState state : routes.states()) {
            if (before.contains(state) && Objects.equals(old.get(state.file()), now.get(state.file()))) {
                continue;
            }
            if (state.error() == null) {
                LOG.info("Loaded {}: {}", state.file(), state.routes());
            } else {
                LOG.error("{} Its last good routes go on: {}", state.error(), state.routes());
            }
        }
        before.stream()
                .filter(gone -> routes.states().stream().map(FileState::file).noneMatch(gone.file()::equals))
                .forEach(gone -> LOG.info("Removed {}: {}", gone.file(), gone.routes()));
    }

    /** Lets a change that has begun finish, so that no request is left waiting for it. */
    @Override
    public void close() throws InterruptedException {
        thread.shutdown();
        if (!thread.awaitTermination(30, TimeUnit.SECONDS)) {
            thread.shutdownNow();
        }
    }
}
