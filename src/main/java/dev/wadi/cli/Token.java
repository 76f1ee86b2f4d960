package dev.wadi.cli;

import dev.wadi.auth.Caller;
import dev.wadi.auth.SasToken;
import dev.wadi.auth.Scope;
import dev.wadi.event.Patterns;
import dev.wadi.settings.Values;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

@Command(
        name = "token",
        description = "Prints a SAS token, signed with the first key of wadi.auth.secret or with dev's key.")
final class Token implements Callable<Integer> {
    @Option(names = "--tenant", required = true, description = "Whose events it reaches.")
    String tenant = "";

    @Option(names = "--user", description = "Stamped on its events as userid.")
    @Nullable
    String user;

    @Option(names = "--project", description = "Stamped on its events as projectid.")
    @Nullable
    String project;

    @Option(
            names = "--scope",
            split = ",",
            converter = ScopeName.class,
            description = "Of publish, subscribe, impersonate, all-tenants and admin. Default: publish,subscribe.")
    @Nullable
    Set<Scope> scopes;

    @Option(names = "--types", split = ",", description = "Narrows it to these types. A trailing * matches a prefix.")
    @Nullable
    List<String> types;

    @Option(names = "--resources", split = ",", description = "Narrows it to these resources.")
    @Nullable
    List<String> resources;

    @Option(names = "--ttl", converter = Lifetime.class, description = "How long it lasts: 30s, 5m, 7d. Default: 1h.")
    Duration ttl = Duration.ofHours(1);

    @Override
    public Integer call() throws IOException {
        String key = DevKey.find(Main.settings());
        Caller caller = new Caller(
                tenant,
                user,
                project,
                null,
                Instant.now().plus(ttl).plusMillis(999),
                scopes == null ? Scope.DEFAULT : scopes,
                patterns(types),
                patterns(resources));
        System.out.println(SasToken.sign(caller, key));
        return 0;
    }

    private static Patterns patterns(@Nullable List<String> given) {
        return given == null
                ? Patterns.ANY
                : Patterns.of(given.stream().map(String::strip).toList());
    }

    static final class ScopeName implements ITypeConverter<Scope> {
        @Override
        public Scope convert(String name) {
            return Scope.named(name)
                    .orElseThrow(
                            () -> new TypeConversionException("'" + name + "' is none of " + List.of(Scope.values())));
        }
    }

    static final class Lifetime implements ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            try {
                return Values.duration(text);
            } catch (IllegalArgumentException e) {
                throw new TypeConversionException(e.getMessage());
            }
        }
    }
}
