package dev.wadi.camel.steps;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wadi.event.Rejection;
import java.util.Base64;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.apache.camel.Exchange;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.support.DefaultExchange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StepsTest {
    private final Exchange exchange = new DefaultExchange(new DefaultCamelContext());

    private Object redact(String fields, String json) throws Exception {
        exchange.setVariable("fields", fields);
        exchange.getMessage().setBody(json);
        new Redact().process(exchange);
        return exchange.getMessage().getBody();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    /a      | {"a":1,"b":2.50,"a" : true }        | {"a":X,"b":2.50,"a" : X }
                    /a      | {"\\u0061":null,"b":{"a":1E400}}    | {"\\u0061":X,"b":{"a":1E400}}
                    /a~1b   | {"a/b":-0.0,"a":{"b":1}}            | {"a/b":X,"a":{"b":1}}
                    /1, /3  | [0, [1,{}] ,2,"3"]                  | [0, X ,2,X]
                    /*/n    | {"x":{"n":[]},"y":[{"n":1}],"n":3}  | {"x":{"n":X},"y":[{"n":1}],"n":3}
                    /a      | "a"                                 | "a"
                    """)
    void redactionTouchesTheNamedValuesAlone(String fields, String json, String expected) throws Exception {
        assertThat(redact(fields, json)).isEqualTo(expected.replace("X", "\"[redacted]\""));
    }

    @Test
    void whatCannotBeRedactedIsRefused() {
        assertThatThrownBy(() -> redact("/a", "a=secret")).isInstanceOf(Rejection.class);
        assertThatThrownBy(() -> redact(" ", "{}")).hasMessageContaining("variable 'fields'");
    }

    @Test
    void aWhsecSecretIsTheBytesThatItEncodes() throws Exception {
        String key = "a key of more than twenty-four bytes";
        exchange.setVariable("webhookId", "id");
        exchange.getMessage().setBody("body");
        exchange.setVariable("secret", "whsec_" + Base64.getEncoder().encodeToString(key.getBytes(UTF_8)));
        new Sign().process(exchange);

        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(key.getBytes(UTF_8), "HmacSHA256"));
        String signed = "id." + exchange.getMessage().getHeader("webhook-timestamp") + ".body";
        assertThat(exchange.getMessage().getHeader("webhook-signature"))
                .isEqualTo("v1," + Base64.getEncoder().encodeToString(mac.doFinal(signed.getBytes(UTF_8))));
    }
}
