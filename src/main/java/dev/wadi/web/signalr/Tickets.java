package dev.wadi.web.signalr;

import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Base64;

/**
 * The ids that negotiation hands out. Each names its process and its time, so a node keeps nothing for a negotiation
 * and can still tell a first poll from one for a connection that has ended or lives elsewhere. A forged id gains
 * nothing that negotiating would not.
 */
final class Tickets {
    static final Duration VALIDITY = Duration.ofSeconds(30);

    private static final int BYTES = 33;

    private final SecureRandom random = new SecureRandom();
    private final long issuer = random.nextLong();

    String issue() {
        byte[] ticket = new byte[BYTES];
        random.nextBytes(ticket);
        ByteBuffer.wrap(ticket).putLong(issuer).putLong(System.nanoTime());
        return Base64.getUrlEncoder().encodeToString(ticket);
    }

    boolean isFresh(String id) {
        if (!id.matches("[A-Za-z0-9_-]{" + BYTES / 3 * 4 + "}")) {
            return false;
        }
        ByteBuffer ticket = ByteBuffer.wrap(Base64.getUrlDecoder().decode(id));
        long age = System.nanoTime() - ticket.getLong(Long.BYTES);
        return ticket.getLong(0) == issuer && age >= 0 && age < VALIDITY.toNanos();
    }
}
