package dev.wadi.camel.steps;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.Base64;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.apache.camel.Exchange;
import org.apache.camel.InvalidPayloadException;
import org.apache.camel.Message;
import org.apache.camel.Processor;

/** Signs the body as Standard Webhooks does: HMAC-SHA256 over {@code id.timestamp.body}. */
final class Sign implements Processor {
    private static final String ALGORITHM = "HmacSHA256";
    private static final String BASE64_SECRET = "whsec_";

    @Override
    public void process(Exchange exchange) throws GeneralSecurityException, InvalidPayloadException {
        String secret = Steps.option(exchange, "sign", "secret");
        String id = Steps.option(exchange, "sign", "webhookId");
        String timestamp = Long.toString(Instant.now().getEpochSecond());
        Message message = exchange.getMessage();
        byte[] body = message.getMandatoryBody(byte[].class);

        Mac mac = Mac.getInstance(ALGORITHM);
        mac.init(new SecretKeySpec(
                secret.startsWith(BASE64_SECRET)
                        ? Base64.getDecoder().decode(secret.substring(BASE64_SECRET.length()))
                        : secret.getBytes(UTF_8),
                ALGORITHM));
        mac.update((id + "." + timestamp + ".").getBytes(UTF_8));
        message.setBody(body);
        message.setHeader("webhook-id", id);
        message.setHeader("webhook-timestamp", timestamp);
        message.setHeader("webhook-signature", "v1," + Base64.getEncoder().encodeToString(mac.doFinal(body)));
    }
}
