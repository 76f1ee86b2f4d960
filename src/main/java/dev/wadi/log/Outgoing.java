package dev.wadi.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wadi.event.Attributes;
import dev.wadi.event.Event;
import dev.wadi.event.Rejection;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A stamped event, ready to store: its subject, its identity for deduplication and its bytes. */
public final class Outgoing {
    private static final ThreadLocal<MessageDigest> SHA_256 = ThreadLocal.withInitial(Outgoing::sha256);

    private final Event event;
    private final Subjects subjects;
    private final String subject;
    private final UUID identity;
    private final byte[] json;
    private final @Nullable Trace trace;
    private final @Nullable Condition condition;
    private final @Nullable Long observedOffset;

    /** Without a trace from the transport, the event's own {@code traceparent} attribute is used. */
    public Outgoing(Event event, Subjects subjects, @Nullable Trace trace) {
        this(event, subjects, trace, null);
    }

    /** An event that is to be stored only if the condition holds. */
    public Outgoing(Event event, Subjects subjects, @Nullable Trace trace, @Nullable Condition condition) {
        if (condition != null) {
            condition.requireApplicable(event);
        }
        String observed = event.get(Attributes.OBSERVED_OFFSET);
        this.observedOffset = observed == null ? null : Condition.parseOffset(Attributes.OBSERVED_OFFSET, observed);
        this.condition = condition;
        this.subjects = subjects;
        this.event = event;
        this.subject = subjects.of(event);
        this.identity = event.operation().isEmpty()
                ? hash(event.tenant(), event.source(), event.id())
                : hash(event.tenant(), event.type(), event.resource(), event.operation());
        this.json = event.toJson();
        this.trace = trace != null ? trace : Trace.of(event.get(Trace.PARENT), event.get(Trace.STATE));
    }

    private Outgoing(Outgoing same, @Nullable Trace trace) {
        this.event = same.event;
        this.subjects = same.subjects;
        this.subject = same.subject;
        this.identity = same.identity;
        this.json = same.json;
        this.condition = same.condition;
        this.observedOffset = same.observedOffset;
        this.trace = trace;
    }

    /** The same event, to be stored with another trace. */
    public Outgoing under(@Nullable Trace other) {
        return new Outgoing(this, other);
    }

    public Event event() {
        return event;
    }

    public String subject() {
        return subject;
    }

    /** A filter for the subjects of this event's tenant and resource, of any type. */
    public String resourceSubjects() {
        return subjects.of(new Query.Slice(event.tenant(), null, event.resource()));
    }

    public @Nullable Condition condition() {
        return condition;
    }

    /** The last offset that the publisher says it had seen. It guards nothing. */
    public @Nullable Long observedOffset() {
        return observedOffset;
    }

    /** 128 bits of a hash: the same for every retry of an event, and never the same across tenants. */
    public UUID identity() {
        return identity;
    }

    public byte[] identityBytes() {
        return ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(identity.getMostSignificantBits())
                .putLong(identity.getLeastSignificantBits())
                .array();
    }

    public byte[] json() {
        return json;
    }

    public @Nullable Trace trace() {
        return trace;
    }

    /** What is to be stored beside the event. */
    public Entry.Headers headers() {
        return name -> switch (name) {
            case Trace.PARENT -> trace == null ? null : trace.parent();
            case Trace.STATE -> trace == null ? null : trace.state();
            case Entry.Headers.OBSERVED -> observedOffset == null ? null : observedOffset.toString();
            default -> null;
        };
    }

    /** Refuses an event that, with a back end's own additions, is larger than that back end takes. */
    public void requireFit(long additions, long limit) {
        if (json.length + additions > limit) {
            throw new Rejection(
                    Rejection.Reason.TOO_LARGE,
                    "The event " + Rejection.quote(event.id()) + " takes " + (json.length + additions)
                            + " bytes as stored, and the limit is " + limit + ". Send a link to large data instead.");
        }
    }

    /** Each part goes in behind its length, so that no two lists of parts hash alike. */
    private static UUID hash(String... parts) {
        MessageDigest digest = SHA_256.get();
        for (String part : parts) {
            byte[] bytes = part.getBytes(UTF_8);
            digest.update(
                    ByteBuffer.allocate(Integer.BYTES).putInt(bytes.length).array());
            digest.update(bytes);
        }
        ByteBuffer hash = ByteBuffer.wrap(digest.digest());
        return new UUID(hash.getLong(), hash.getLong());
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java runtime has SHA-256", e);
        }
    }
}
