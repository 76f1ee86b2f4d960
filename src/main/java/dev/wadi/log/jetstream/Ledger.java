package dev.wadi.log.jetstream;

import dev.wadi.event.Json;
import io.nats.client.JetStreamApiException;
import io.nats.client.api.DiscardPolicy;
import io.nats.client.api.MessageInfo;
import io.nats.client.api.StreamConfiguration;
import io.nats.client.impl.Headers;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The stream {@code WADI_CONSUMERS_{environment}}, which holds dead letters and positions: one message for each subject
 * {@code wadi-consumers.{environment}.{kind}.{key}}. A stored format. It is created on first use.
 */
final class Ledger {
    /** With this many messages, two for each dead letter, further ones are refused. */
    private static final long MAX_MESSAGES = 2_000_000;

    private static final String PARTS = "Wadi-Parts";
    private static final int WRONG_LAST_SEQUENCE = 10071;

    private final EventStream stream;
    private final String prefix;
    private volatile boolean present;

    Ledger(EventStream log, String environment) {
        this.prefix = "wadi-consumers." + environment + ".";
        this.stream = log.sibling(StreamConfiguration.builder()
                .name("WADI_CONSUMERS_" + environment)
                .description("Wadi's dead letters and the positions of its consumers")
                .subjects(prefix + ">")
                .maxMessagesPerSubject(1)
                .maxMessages(MAX_MESSAGES)
                .discardPolicy(DiscardPolicy.New)
                .build());
    }

    EventStream stream() {
        return stream;
    }

    String subject(String key) {
        return prefix + key;
    }

    /** A body that the server would not take goes first, in parts under {@code {key}.{index}}: see {@link #parts}. */
    void put(String key, @Nullable Headers headers, byte[] body) {
        int limit = (int) stream.connection().getMaxPayload();
        if (body.length + (headers == null ? 0 : headers.serializedLength()) <= limit) {
            publish(key, headers, body);
            return;
        }
        int parts = 0;
        for (int from = 0; from < body.length; from += limit) {
            publish(key + "." + parts++, null, Arrays.copyOfRange(body, from, Math.min(body.length, from + limit)));
        }
        publish(key, new Headers(headers).put(PARTS, Integer.toString(parts)), new byte[0]);
    }

    private void publish(String key, @Nullable Headers headers, byte[] body) {
        call(api -> api.jetStream().publish(subject(key), headers, body));
    }

    /** The further messages that hold the body of a key's message, in order. Null for one that is gone. */
    List<@Nullable MessageInfo> parts(String key, MessageInfo message) {
        String count = MessageDecoder.headers(message.getHeaders()).get(PARTS);
        List<@Nullable MessageInfo> parts = new ArrayList<>();
        while (count != null && parts.size() < Integer.parseInt(count)) {
            parts.add(get(key + "." + parts.size()));
        }
        return parts;
    }

    /** All that was put under a key. Null if a part is gone. */
    byte @Nullable [] body(String key, MessageInfo message) {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        for (MessageInfo part : parts(key, message)) {
            if (part == null || part.getData() == null) {
                return null;
            }
            body.writeBytes(part.getData());
        }
        return body.size() == 0 ? message.getData() : body.toByteArray();
    }

    /** False if the key is taken. */
    boolean putFirst(String key, byte[] body) {
        Headers guard = new Headers().put("Nats-Expected-Last-Subject-Sequence", "0");
        return call(api -> {
            try {
                api.jetStream().publish(subject(key), guard, body);
                return true;
            } catch (JetStreamApiException e) {
                if (e.getApiErrorCode() != WRONG_LAST_SEQUENCE) {
                    throw e;
                }
                return false;
            }
        });
    }

    @Nullable
    MessageInfo get(String key) {
        return next(1, key);
    }

    /** The key may hold wildcards. */
    @Nullable
    MessageInfo next(long from, String key) {
        MessageInfo[] found = new MessageInfo[1];
        call(api -> {
            found[0] = stream.next(from, subject(key));
            return found;
        });
        return found[0];
    }

    void remove(String key) {
        MessageInfo message = get(key);
        if (message != null) {
            remove(message.getSeq());
        }
    }

    /** Servers differ in how they say that a message is gone already, so after a refusal this looks. */
    void remove(long sequence) {
        call(api -> {
            try {
                return api.deleteMessage(stream.name(), sequence, false);
            } catch (JetStreamApiException e) {
                MessageInfo next = stream.next(sequence, subject(">"));
                if (next != null && next.getSeq() == sequence) {
                    throw e;
                }
                return false;
            }
        });
    }

    static <T> T read(byte @Nullable [] json, Class<T> type) {
        try {
            return Json.MAPPER.readValue(Objects.requireNonNullElse(json, new byte[0]), type);
        } catch (IOException e) {
            throw EventStream.unavailable(e);
        }
    }

    /** After a failure, the next call makes sure of the stream again. */
    private <T> T call(EventStream.Call<T> call) {
        try {
            if (!present) {
                stream.bounds();
                present = true;
            }
            return stream.call(call);
        } catch (RuntimeException e) {
            present = false;
            throw e;
        }
    }
}
