package dev.wadi.camel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.testing.Node;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import org.apache.camel.CamelContext;
import org.apache.camel.CatalogCamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.tooling.model.ComponentModel;
import org.apache.camel.tooling.model.JsonMapper;
import org.apache.camel.util.StringHelper;
import org.apache.camel.util.TimeUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The JSON files in src/main/resources/META-INF/dev/wadi/camel say what the endpoint classes take. */
class MetadataTest {
    private static final Node NODE = new Node();
    private static final CamelContext CAMEL = NODE.gateway().camel();

    @AfterAll
    static void stop() {
        NODE.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"eventlog", "subscribers", "transient"})
    void theOptionsAreTheEndpointsSettersWithTheirTypesAndDefaults(String scheme) throws Exception {
        Endpoint endpoint = CAMEL.getEndpoint(scheme + ":name");
        Map<String, String> real = new TreeMap<>();
        for (Method setter : endpoint.getClass().getDeclaredMethods()) {
            if (Modifier.isPublic(setter.getModifiers()) && setter.getName().startsWith("set")) {
                Field field = endpoint.getClass()
                        .getDeclaredField(
                                StringHelper.decapitalize(setter.getName().substring(3)));
                field.setAccessible(true);
                Object value = field.get(endpoint);
                real.put(
                        field.getName(),
                        setter.getParameterTypes()[0].getName() + " = "
                                + (value instanceof Duration time ? TimeUtils.printDuration(time) : value));
            }
        }
        ComponentModel model = JsonMapper.generateComponentModel(
                ((CatalogCamelContext) CAMEL).getComponentParameterJsonSchema(scheme));
        Map<String, String> described = new TreeMap<>();
        model.getEndpointParameterOptions()
                .forEach(option ->
                        described.put(option.getName(), option.getJavaType() + " = " + option.getDefaultValue()));
        assertThat(described).as("the options in %s.json", scheme).isEqualTo(real);
        assertThat(model.getJavaType())
                .isEqualTo(endpoint.getComponent().getClass().getName());
    }

    @Test
    void camelsOwnCatalogueReadsThem() {
        var catalogue = PluginHelper.getRuntimeCamelCatalog(CAMEL);
        assertThat(catalogue
                        .validateProperties("eventlog", Map.of("name", "a", "ackWait", "5s"))
                        .isSuccess())
                .isTrue();
        assertThat(catalogue
                        .validateProperties("eventlog", Map.of("name", "a", "ackWiat", "5s"))
                        .getUnknown())
                .containsExactly("ackWiat");
    }
}
