package dev.wadi.admin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SchemaValidatorsConfig;
import com.networknt.schema.SpecVersion;
import com.networknt.schema.ValidationMessage;
import dev.wadi.event.Json;
import java.util.Set;

/** An API description as a gateway served it, in the dialect of JSON Schema that its kind prescribes. */
record Description(JsonNode document, SpecVersion.VersionFlag dialect) {
    JsonNode resolve(JsonNode part) {
        return part.has("$ref")
                ? resolve(document.requiredAt(part.get("$ref").asText().substring(1)))
                : part;
    }

    Set<ValidationMessage> faults(JsonNode schema, JsonNode value) {
        ObjectNode root = Json.MAPPER.createObjectNode();
        root.putArray("allOf").add(schema);
        root.set("components", document.get("components"));
        SchemaValidatorsConfig strict =
                SchemaValidatorsConfig.builder().formatAssertionsEnabled(true).build();
        return JsonSchemaFactory.getInstance(dialect).getSchema(root, strict).validate(value);
    }
}
