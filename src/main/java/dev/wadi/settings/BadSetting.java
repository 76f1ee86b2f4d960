package dev.wadi.settings;

/** Stops start-up. The message names the key, and never a value that could be a secret. */
public final class BadSetting extends IllegalArgumentException {
    public BadSetting(Key<?> key, String problem) {
        this(key + " (" + key.variable() + ") " + problem + ".");
    }

    BadSetting(String message) {
        super(message);
    }
}
