package dev.wadi.camel;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wadi.auth.Caller;
import dev.wadi.auth.Scope;
import dev.wadi.camel.http.Authenticate;
import dev.wadi.camel.http.HttpCall;
import dev.wadi.camel.http.NonBlocking;
import dev.wadi.event.Event;
import dev.wadi.event.EventParser;
import dev.wadi.event.MediaType;
import dev.wadi.event.Rejection;
import dev.wadi.log.Subjects;
import dev.wadi.publish.Answer;
import dev.wadi.publish.Decoder;
import dev.wadi.publish.Publication;
import dev.wadi.quota.Rate;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.InvalidPayloadException;
import org.apache.camel.Message;
import org.apache.camel.Processor;
import org.apache.camel.spi.Registry;
import org.jspecify.annotations.Nullable;

/** The named steps of the publish route. */
public final class PublishSteps {
    public static final String IMPERSONATE = "impersonate";

    static final String ENRICH = "enrich";
    static final String SUBJECT = "subject";

    private static final String PROGRESS = "WadiPublication";

    private interface Step extends Processor, NonBlocking {}

    /** A request's events, and each as it was enriched: if no step changes it, it need not be enriched again. */
    private static final class Progress {
        final Publication publication;
        final @Nullable Event[] enriched;

        Progress(Publication publication) {
            this.publication = publication;
            this.enriched = new Event[publication.events().size()];
        }
    }

    private final EventParser parser;
    private final Decoder decoder;
    private final Subjects subjects;
    private final Rate rate;

    public PublishSteps(EventParser parser, Subjects subjects, Rate rate) {
        this.parser = parser;
        this.decoder = new Decoder(parser);
        this.subjects = subjects;
        this.rate = rate;
    }

    public void bind(Registry registry) {
        registry.bind(Authenticate.NAME, new Authenticate());
        registry.bind(IMPERSONATE, (Step) PublishSteps::impersonate);
        registry.bind("decode", (Step) this::decode);
        registry.bind(ENRICH, (Step) exchange -> perEvent(exchange, false));
        registry.bind(SUBJECT, (Step) exchange -> perEvent(exchange, true));
        registry.bind("answer", (Step) PublishSteps::answer);
    }

    private static void impersonate(Exchange exchange) {
        Caller caller = Authenticate.caller(exchange).require(Scope.IMPERSONATE);
        String tenant = parameter(exchange, "customerId");
        if (tenant == null) {
            throw Rejection.invalid("customerId", "Name the tenant to publish for, as ?customerId=.");
        }
        exchange.setProperty(
                Authenticate.CALLER,
                caller.impersonating(tenant, parameter(exchange, "userId"), parameter(exchange, "projectId")));
    }

    private static @Nullable String parameter(Exchange exchange, String name) {
        Object value = exchange.getIn().getHeader(name);
        if (value != null && !(value instanceof String)) {
            throw Rejection.invalid(name, "'" + name + "' is given twice. Keep one.");
        }
        return value instanceof String text && !text.isEmpty() ? text : null;
    }

    private void decode(Exchange exchange) throws InvalidPayloadException {
        String tenant = Authenticate.caller(exchange).require(Scope.PUBLISH).tenant();
        HttpCall call = HttpCall.of(exchange);
        rate.requireRoom(tenant);
        if (call != null) {
            call.requireRoomForEvents();
        }
        Message request = exchange.getMessage();
        Publication publication = decoder.decode(request.getHeaders(), request.getMandatoryBody(byte[].class));
        if (call != null) {
            call.admitEvents(publication.events().size());
        }
        rate.take(tenant, publication.events().size());
        exchange.setProperty(PROGRESS, new Progress(publication));
        request.getHeaders().clear();
        request.setBody(new PublicationBody(exchange.getContext(), publication));
    }

    /** Inside a split, for its one event; outside, for all of the request's. */
    private void perEvent(Exchange exchange, boolean seal) {
        Progress progress = progress(exchange);
        Caller caller = Authenticate.caller(exchange);
        Message message = exchange.getMessage();
        if (exchange.getProperty(ExchangePropertyKey.SPLIT_INDEX) instanceof Integer index) {
            Event event = advance(progress, caller, index, () -> EventMessage.read(message, parser), seal);
            if (!seal) {
                exchange.setMessage(new EventMessage(exchange.getContext(), event));
            }
            return;
        }
        List<Event> decoded = progress.publication.events();
        for (int i = 0; i < decoded.size(); i++) {
            Event event = Objects.requireNonNullElse(progress.enriched[i], decoded.get(i));
            advance(progress, caller, i, () -> event, seal);
        }
    }

    /** Whatever steps stand between "enrich" and "subject", the event is sealed with the caller's own identity. */
    private Event advance(Progress progress, Caller caller, int index, Supplier<Event> current, boolean seal) {
        try {
            Event event = current.get();
            if (event != progress.enriched[index]) {
                event = caller.stamp(Publication.requireUnreserved(event));
                progress.enriched[index] = event;
            }
            if (seal) {
                progress.publication.seal(index, event, subjects);
            }
            return event;
        } catch (Rejection e) {
            throw progress.publication.blame(index, e);
        }
    }

    private static void answer(Exchange exchange) {
        Answer answer = progress(exchange).publication.answer();
        Message message = exchange.getMessage();
        message.setHeader(Exchange.HTTP_RESPONSE_CODE, answer.status());
        message.setHeader(Exchange.CONTENT_TYPE, MediaType.JSON);
        message.setBody(answer.json().getBytes(UTF_8));
    }

    private static Progress progress(Exchange exchange) {
        if (exchange.getProperty(PROGRESS) instanceof Progress progress) {
            return progress;
        }
        throw new IllegalStateException("The route " + exchange.getFromRouteId() + " lacks the step 'decode'");
    }
}
