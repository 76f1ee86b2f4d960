package dev.wadi.log;

import dev.wadi.event.Rejection;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Waits out a server that is still starting, or a cluster that is electing a leader. */
public final class Startup {
    private static final Logger LOG = LoggerFactory.getLogger(Startup.class);
    private static final int ATTEMPTS = 10;
    private static final long FIRST_BACKOFF_MILLIS = 100;
    private static final long MAX_BACKOFF_MILLIS = 3000;

    public interface Attempt<T> {
        T run() throws IOException, InterruptedException;
    }

    private Startup() {}

    /**
     * Tries again after a retryable {@link Rejection}. Any other failure ends the start at once.
     *
     * @param cure what to check when all attempts fail
     */
    public static <T> T connect(String cure, Attempt<T> attempt) throws IOException, InterruptedException {
        for (int number = 1; ; number++) {
            try {
                return attempt.run();
            } catch (Rejection e) {
                if (!e.reason().retryable()) {
                    throw e;
                }
                if (number == ATTEMPTS) {
                    throw new IOException(e.getMessage() + ". Gave up after " + number + " attempts. " + cure);
                }
                LOG.warn("{} (attempt {} of {})", e.getMessage(), number, ATTEMPTS);
                TimeUnit.MILLISECONDS.sleep(Math.min(MAX_BACKOFF_MILLIS, FIRST_BACKOFF_MILLIS << (number - 1)));
            }
        }
    }
}
