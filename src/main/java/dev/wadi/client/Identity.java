package dev.wadi.client;

import dev.wadi.auth.Caller;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** For whom an event is published. */
public sealed interface Identity {
    /** A tenant, and optionally a user and a project, on the service's own word. */
    static Identity of(String tenant, @Nullable String user, @Nullable String project) {
        return new Named(Caller.trusted(tenant, present(user), present(project)));
    }

    /** Whoever a token names, such as that of the request that the service is answering. */
    static Identity token(String token) {
        return new Bearer(() -> token);
    }

    /** The supplier is asked before each try, from any thread. */
    static Identity token(Supplier<String> tokens) {
        return new Bearer(tokens);
    }

    private static @Nullable String present(@Nullable String value) {
        return value == null || value.isEmpty() ? null : value;
    }

    record Named(Caller caller) implements Identity {}

    record Bearer(Supplier<String> tokens) implements Identity {}
}
