package dev.wadi.web.signalr;

import static dev.wadi.testing.Programs.unchecked;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.wadi.event.Json;
import dev.wadi.testing.Api;
import dev.wadi.testing.Programs;
import dev.wadi.testing.Subscriber;
import dev.wadi.testing.Valve;
import dev.wadi.testing.WebSocketClient;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** Speaks the hub protocol as text, so that a test can say what no stock client would. Write ' for " in messages. */
abstract class HubClient extends Subscriber {
    static final String HUB = "/v1/subscribe";
    static final String HANDSHAKE = "{'protocol':'json','version':1}\u001e";

    private final BlockingQueue<JsonNode> others = new LinkedBlockingQueue<>();

    abstract void transmit(String text);

    HubClient send(String text) {
        transmit(text.replace('\'', '"'));
        return this;
    }

    HubClient greet() {
        assertThat(send(HANDSHAKE).answer()).hasToString("{}");
        return this;
    }

    static String call(String invocationId, String target, String argument) {
        return "{'type':1,%s'target':'%s','arguments':[%s]}\u001e"
                .formatted(invocationId == null ? "" : "'invocationId':'" + invocationId + "',", target, argument);
    }

    /** Calls a method and gives its completion's error, or "" if it has none. */
    String invoke(String target, String argument) {
        JsonNode completion = send(call("i", target, argument)).answer();
        assertThat(completion.path("invocationId").asText())
                .as("%s", completion)
                .isEqualTo("i");
        return completion.path("error").asText();
    }

    /** The next message that is no Update, Notice or ping. */
    JsonNode answer() {
        JsonNode message = anyAnswer();
        return message.path("type").asInt() == Messages.PING ? answer() : message;
    }

    JsonNode anyAnswer() {
        JsonNode message = unchecked(() -> others.poll(Programs.PATIENCE.toSeconds(), TimeUnit.SECONDS));
        assertThat(message).as("the next answer").isNotNull();
        return message;
    }

    /** A transport message that does not end with a whole hub message is dropped, which fails the test. */
    final void take(String text) {
        if (!text.endsWith("\u001e")) {
            return;
        }
        for (String record : text.split("\u001e", 0)) {
            JsonNode message = unchecked(() -> Json.MAPPER.readTree(record));
            if (message.path("target").asText().matches("Update|Notice")) {
                receive(message.at("/arguments/0").textValue());
            } else {
                others.add(message);
            }
            if (message.path("type").asInt() == Messages.CLOSE) {
                closed.complete(Integer.parseInt(message.get("error").asText().substring(0, 4)));
            }
        }
    }

    static String negotiate(Api api, String hub) {
        return api.post(hub + "/negotiate?negotiateVersion=1", "").expect(200).text("connectionToken");
    }

    static final class OnSocket extends HubClient {
        final WebSocketClient socket;

        OnSocket(Api api, String path) {
            socket = new WebSocketClient(api, path, this::take, new String[0]);
        }

        @Override
        void transmit(String text) {
            socket.send(text);
        }

        @Override
        public void pause() {
            socket.pause();
        }

        @Override
        public void resume() {
            socket.resume();
        }

        @Override
        public void close() {
            socket.close();
        }
    }

    static final class Polling extends HubClient {
        final String path;

        private final Api api;
        private final Valve valve = new Valve();

        Polling(Api api, String hub) {
            this.api = api;
            path = hub + "?id=" + negotiate(api, hub);
            assertThat(api.get(path).expect(200).body()).isEmpty();
            Thread poller = new Thread(this::poll);
            poller.setDaemon(true);
            poller.start();
        }

        /** A poll that is refused ends the connection with the close code of its status. */
        private void poll() {
            while (!closed.isDone()) {
                Api.Reply reply = api.get(path);
                if (reply.status() != 200) {
                    closed.complete(reply.status() == 204 ? 1000 : 4000 + reply.status());
                }
                take(reply.body());
                valve.pass();
            }
        }

        @Override
        void transmit(String text) {
            api.post(path, text).expect(200);
        }

        @Override
        public void pause() {
            valve.shut();
        }

        @Override
        public void resume() {
            valve.open();
        }

        @Override
        public void close() {
            if (!closed.isDone()) {
                api.send("DELETE", path, null).expect(202);
                closed.complete(1000);
            }
            valve.open();
        }
    }
}
