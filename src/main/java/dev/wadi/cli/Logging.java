package dev.wadi.cli;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.JsonEncoder;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.OutputStreamAppender;
import dev.wadi.settings.Key;
import dev.wadi.settings.Settings;
import org.slf4j.LoggerFactory;

/** Applies wadi.logging.* to what logback.xml sets up. */
final class Logging {
    private static volatile boolean json;

    private Logging() {}

    static void setUp(Settings settings) {
        LoggerContext context = (LoggerContext) LoggerFactory.getILoggerFactory();
        Level level = Level.toLevel(settings.get(Key.LOGGING_LEVEL));
        Logger root = context.getLogger(Logger.ROOT_LOGGER_NAME);
        context.getLogger("dev.wadi").setLevel(level);
        // Libraries never go below info, where they would print requests and the tokens in them.
        root.setLevel(level.isGreaterOrEqual(Level.INFO) ? level : Level.INFO);
        json = settings.get(Key.LOGGING_FORMAT).equals("json");
        if (json && root.getAppender("stderr") instanceof OutputStreamAppender<ILoggingEvent> stderr) {
            JsonEncoder encoder = new JsonEncoder();
            encoder.setWithFormattedMessage(true);
            encoder.setWithMessage(false);
            encoder.setWithArguments(false);
            encoder.setWithContext(false);
            encoder.setWithSequenceNumber(false);
            encoder.setWithNanoseconds(false);
            encoder.setContext(context);
            encoder.start();
            stderr.setEncoder(encoder);
        }
    }

    /** A command's last words, in the form of the lines before them. */
    static void failed(Exception failure) {
        String message = failure.getMessage() == null ? failure.toString() : failure.getMessage();
        if (json) {
            LoggerFactory.getLogger(Main.class).error("{}", message);
        } else {
            System.err.println("wadi: " + message);
        }
        LoggerFactory.getLogger(Main.class).debug("The command failed", failure);
    }
}
