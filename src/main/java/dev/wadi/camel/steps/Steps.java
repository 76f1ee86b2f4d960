package dev.wadi.camel.steps;

import dev.wadi.camel.EventMessage;
import dev.wadi.event.Event;
import dev.wadi.event.EventParser;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.Processor;
import org.apache.camel.spi.Registry;

/** Gives the steps their names. */
public final class Steps {
    private Steps() {}

    public static void bind(Registry registry, EventParser parser) {
        registry.bind("structured", (Processor) exchange -> structured(exchange.getMessage(), parser));
        registry.bind("sign", new Sign());
        registry.bind("redact", new Redact());
    }

    /** A variable, since a header could come from a message's sender. */
    static String option(Exchange exchange, String step, String variable) {
        String value = exchange.getVariable(variable, String.class);
        if (value == null || value.isBlank()) {
            throw new IllegalStateException(
                    "The step '" + step + "' needs the variable '" + variable + "'. Put a setVariable before it");
        }
        return value;
    }

    /** The body becomes the whole event as CloudEvents JSON, and its attributes are no longer headers. */
    private static void structured(Message message, EventParser parser) {
        Event event = EventMessage.read(message, parser);
        message.removeHeaders("CamelCloudEvent*");
        message.setHeader(Exchange.CONTENT_TYPE, "application/cloudevents+json");
        message.setBody(event.toJson());
    }
}
