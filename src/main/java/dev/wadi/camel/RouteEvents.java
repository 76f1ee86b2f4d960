package dev.wadi.camel;

import dev.wadi.auth.Caller;
import dev.wadi.auth.Scope;
import dev.wadi.bus.Relay;
import dev.wadi.camel.http.Authenticate;
import dev.wadi.event.Attributes;
import dev.wadi.event.Event;
import dev.wadi.event.EventParser;
import dev.wadi.event.Json;
import dev.wadi.event.Rejection;
import dev.wadi.log.Condition;
import dev.wadi.log.Outgoing;
import dev.wadi.log.Subjects;
import dev.wadi.log.Trace;
import dev.wadi.publish.Publication;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.Message;
import org.apache.camel.cloudevents.CloudEvent;
import org.jspecify.annotations.Nullable;

/** The events that an exchange from any source stands for, checked and stamped as those of a request are. */
public final class RouteEvents {
    private static final String CONFLICT = Attributes.RESERVED_TYPES + "conflict";

    /** What these say of the consumed event is not true of one that is made from it. */
    private static final List<String> NOT_INHERITED = List.of(Attributes.OPERATION, Attributes.OBSERVED_OFFSET);

    private final EventParser parser;
    private final Subjects subjects;

    public RouteEvents(EventParser parser, Subjects subjects) {
        this.parser = parser;
        this.subjects = subjects;
    }

    /** @param tenant the endpoint's option */
    List<Outgoing> toStore(Exchange exchange, @Nullable String tenant) {
        Message message = exchange.getMessage();
        Condition condition = Condition.parse(
                message.getHeader(Condition.OFFSET_HEADER, String.class),
                message.getHeader(Condition.SCOPE_HEADER, String.class));
        Trace trace =
                Trace.of(message.getHeader(Trace.PARENT, String.class), message.getHeader(Trace.STATE, String.class));
        return stamped(exchange, tenant)
                .map(event -> new Outgoing(event, subjects, trace, condition))
                .toList();
    }

    /** The same events, marked transient. */
    List<Outgoing> toSend(Exchange exchange, @Nullable String tenant) {
        return stamped(exchange, tenant)
                .map(event -> new Outgoing(Relay.asTransient(event, event.tenant()), subjects, null))
                .toList();
    }

    private Stream<Event> stamped(Exchange exchange, @Nullable String tenant) {
        Consumed consumed = Consumed.of(exchange);
        Caller caller = caller(exchange, tenant, consumed);
        return read(exchange.getMessage()).stream()
                .map(event ->
                        caller.stamp(event.type().equals(CONFLICT) ? event : Publication.requireUnreserved(event)))
                .map(event -> consumed == null ? event : derive(event, caller, consumed, exchange));
    }

    /** Never from a header, which a source may have taken from its sender. */
    private static Caller caller(Exchange exchange, @Nullable String tenant, @Nullable Consumed consumed) {
        Caller authenticated = exchange.getProperty(Authenticate.CALLER) instanceof Caller caller
                ? caller.require(Scope.PUBLISH)
                : null;
        if (tenant != null) {
            return Caller.trusted(tenant, null, null);
        }
        if (authenticated != null) {
            return authenticated;
        }
        if (consumed == null || consumed.entry.event().tenant().isEmpty()) {
            throw new IllegalStateException("The route " + exchange.getFromRouteId() + " has no tenant to publish for."
                    + " Set the endpoint's option 'tenant', or begin with the step '" + Authenticate.NAME + "'");
        }
        Event origin = consumed.entry.event();
        return Caller.trusted(origin.tenant(), origin.get(Attributes.USER), origin.get(Attributes.PROJECT));
    }

    /** Without a type among the headers, the body is not data but whole events, in the short form. */
    private List<Event> read(Message message) {
        if (message.getHeader(CloudEvent.CAMEL_CLOUD_EVENT_TYPE) != null) {
            return List.of(EventMessage.read(message, parser));
        }
        try {
            return parser.shortForm(EventMessage.bytes(message)).list();
        } catch (Rejection e) {
            throw new Rejection(
                    e.reason(),
                    "The message has no header " + CloudEvent.CAMEL_CLOUD_EVENT_TYPE
                            + ", so its body is read as events. " + e.getMessage(),
                    e.details());
        }
    }

    /**
     * A changed event under the consumed one's identity would be dropped as its duplicate. It gets an id of its own, which
     * is the same on every delivery as long as the route takes the same way.
     */
    private static Event derive(Event event, Caller caller, Consumed consumed, Exchange exchange) {
        Event origin = consumed.entry.event();
        if (event.data() == origin.data()
                && event.attributes().equals(caller.stamp(origin).attributes())) {
            return event;
        }
        Map<String, @Nullable String> changes = new HashMap<>();
        NOT_INHERITED.stream()
                .filter(name -> Objects.equals(event.get(name), origin.get(name)))
                .forEach(name -> changes.put(name, null));
        if (event.id().equals(origin.id())) {
            List<?> kind = Arrays.asList(
                    event.tenant(),
                    event.type(),
                    event.resource(),
                    exchange.getProperty(ExchangePropertyKey.SPLIT_INDEX),
                    exchange.getProperty(ExchangePropertyKey.MULTICAST_INDEX));
            byte[] seed = Json.bytes(List.of(consumed.consumer, consumed.entry.id(), kind, consumed.count(kind)));
            changes.put(Attributes.ID, UUID.nameUUIDFromBytes(seed).toString());
        }
        return event.with(changes);
    }
}
