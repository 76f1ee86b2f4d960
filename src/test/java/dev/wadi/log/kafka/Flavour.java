package dev.wadi.log.kafka;

import static dev.wadi.testing.Programs.unchecked;

import dev.wadi.log.EventLog;
import dev.wadi.settings.Settings;
import dev.wadi.testing.KafkaBroker;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The two ways in which the tests' broker is used. */
enum Flavour {
    KAFKA {
        @Override
        List<String> settings() {
            return List.of(
                    "wadi.log",
                    "kafka",
                    "wadi.kafka.servers",
                    KafkaBroker.shared().servers());
        }

        @Override
        void provision(String environment) {}

        @Override
        void delete(String environment) {
            KafkaBroker.shared().delete(topic(environment));
        }
    },

    /** Hubs are made by their operator, and take no more than Azure's do. */
    EVENT_HUBS {
        @Override
        List<String> settings() {
            KafkaBroker broker = KafkaBroker.shared();
            return List.of(
                    "wadi.log", "eventhubs",
                    "wadi.eventhubs.connection-string", broker.connectionString(),
                    "wadi.kafka.config", broker.trustFile().toString());
        }

        @Override
        void provision(String environment) {
            KafkaBroker broker = KafkaBroker.shared();
            if (!unchecked(() -> broker.admin().listTopics().names().get()).contains(topic(environment))) {
                create(environment);
            }
        }

        private void create(String environment) {
            KafkaBroker broker = KafkaBroker.shared();
            broker.create(topic(environment), 1, Map.of("max.message.bytes", "1046528"));
            broker.create(
                    topic(environment) + ".state",
                    1,
                    Map.of("max.message.bytes", "1046528", "cleanup.policy", "compact"));
        }

        @Override
        void delete(String environment) {
            KafkaBroker.shared().delete(topic(environment), topic(environment) + ".state");
            create(environment);
        }
    };

    abstract List<String> settings();

    abstract void provision(String environment);

    abstract void delete(String environment);

    static String topic(String environment) {
        return "wadi-" + environment;
    }

    EventLog open(String environment) throws Exception {
        provision(environment);
        return openAsItIs(environment);
    }

    /** More settings come as key, value, key, value. */
    EventLog openAsItIs(String environment, String... more) throws Exception {
        List<String> pairs = Stream.concat(settings().stream(), Stream.of(more)).toList();
        Map<String, String> all = new HashMap<>(Map.of("wadi.environment", environment));
        for (int i = 0; i < pairs.size(); i += 2) {
            all.put(pairs.get(i), pairs.get(i + 1));
        }
        return new dev.wadi.Backends(new Settings(Path.of("").toAbsolutePath(), all), null).log();
    }
}
