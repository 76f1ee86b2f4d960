package dev.wadi.chaos;

import com.fasterxml.jackson.databind.JsonNode;
import dev.wadi.testing.Api;
import dev.wadi.testing.Subscriber;
import dev.wadi.testing.WebSocketClient;
import dev.wadi.web.sse.SseClient;
import java.util.ArrayList;
import java.util.List;

/** How a subscriber connects and resumes. */
enum Protocol {
    WEBSOCKET,
    SSE,
    SIGNALR;

    private static final String END = "\u001e";

    /** From the beginning while the epoch is null. */
    Subscriber open(Api api, String epoch, long after) {
        return switch (this) {
            case WEBSOCKET -> api.webSocket(epoch == null ? "from=beginning" : "after=" + after + "&epoch=" + epoch);
            case SSE ->
                epoch == null
                        ? new SseClient(Api.HTTP, api, "from=beginning")
                        : new SseClient(Api.HTTP, api, "from=beginning", "Last-Event-ID", epoch + ":" + after);
            case SIGNALR -> {
                String condition = epoch == null
                        ? "{'offset':100}"
                        : "{'offset':300,'offsetPoint':%d,'epoch':'%s'}".formatted(after + 1, epoch);
                WebSocketClient socket = new WebSocketClient(api, "/v1/subscribe", null, new String[0]);
                socket.send(("{'protocol':'json','version':1}" + END
                                + "{'type':1,'invocationId':'1','target':'Subscribe','arguments':"
                                + "[{'subscriptionId':'s','condition':" + condition + "}]}" + END)
                        .replace('\'', '"'));
                yield socket;
            }
        };
    }

    /** A hub closes the connection of a client that stays silent. */
    void keepAlive(Subscriber connection) {
        if (this == SIGNALR) {
            ((WebSocketClient) connection).send("{\"type\":6}" + END);
        }
    }

    /** The events and notices in one message. Null if it says that the subscription has failed. */
    List<JsonNode> unwrap(String text) {
        if (this != SIGNALR) {
            return List.of(Events.parse(text));
        }
        List<JsonNode> events = new ArrayList<>();
        for (String record : text.split(END, 0)) {
            JsonNode message = Events.parse(record);
            if (message.has("error")) {
                return null;
            }
            if (message.has("target")) {
                events.add(Events.parse(message.at("/arguments/0").asText()));
            }
        }
        return events;
    }
}
