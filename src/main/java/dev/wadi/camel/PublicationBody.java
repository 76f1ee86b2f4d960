package dev.wadi.camel;

import dev.wadi.camel.http.Unanswered;
import dev.wadi.publish.Publication;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.camel.CamelContext;
import org.apache.camel.Message;

/** The body of the publish route once a request is decoded. A split turns it into one message for each event. */
public record PublicationBody(CamelContext camel, Publication publication) implements Iterable<Message>, Unanswered {
    @Override
    public Iterator<Message> iterator() {
        List<Message> messages = new ArrayList<>(publication.events().size());
        publication.events().forEach(event -> messages.add(new EventMessage(camel, event)));
        return messages.iterator();
    }

    @Override
    public String toString() {
        return publication.events().toString();
    }
}
