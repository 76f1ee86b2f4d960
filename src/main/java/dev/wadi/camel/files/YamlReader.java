package dev.wadi.camel.files;

import java.io.ByteArrayInputStream;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.builder.RouteConfigurationBuilder;
import org.apache.camel.dsl.yaml.YamlRoutesBuilderLoader;
import org.apache.camel.spi.Resource;
import org.apache.camel.support.ResourceHelper;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** Camel's YAML loader for one file, made to refuse what it would pass over in silence. */
final class YamlReader extends YamlRoutesBuilderLoader {
    private static final Set<String> KINDS = Set.of(
            "route",
            "from",
            "rest",
            "restConfiguration",
            "routeConfiguration",
            "routeTemplate",
            "templatedRoute",
            "beans",
            "dataFormats",
            "errorHandler",
            "onException",
            "onCompletion",
            "intercept",
            "interceptFrom");

    private final Set<String> kinds = new HashSet<>();
    private final Set<Node> seen = new HashSet<>();
    private final RouteFile file;
    private final Set<String> skipped;

    /** @param skipped the kinds of top-level entry to leave out */
    YamlReader(CamelContext camel, RouteFile file, Set<String> skipped) {
        this.file = file;
        this.skipped = skipped;
        setCamelContext(camel);
    }

    RouteConfigurationBuilder read() throws Exception {
        Object builder = loadRoutesBuilder(ResourceHelper.fromBytes(file.name(), file.bytes()));
        return (RouteConfigurationBuilder) builder;
    }

    /** The kinds of top-level entry that {@link #read} met. */
    Set<String> kinds() {
        return kinds;
    }

    @Override
    public RouteBuilder doLoadRouteBuilder(Resource resource) {
        // An unquoted {{placeholder}} is a key that is no scalar. It is let through here, to be refused with its line.
        LoadSettings settings = LoadSettings.builder()
                .setLabel(file.name())
                .setAllowNonScalarKeys(true)
                .build();
        Node root = new Compose(settings)
                .composeInputStream(new ByteArrayInputStream(file.bytes()))
                .orElseThrow(() -> new RouteFault(
                        file.name(), 1, "The file is empty. To have no routes, delete it or write [] in it."));
        LineKeeper context = new LineKeeper(settings, file.name());
        context.setResource(resource);
        context.setCamelContext(getCamelContext());
        if (!(root instanceof SequenceNode entries)) {
            throw fault(root, "A route file is a list. Start each entry with a dash, as in '- route:'.");
        }
        inspect(root);
        entries.getValue().removeIf(entry -> skipped.contains(kind(entry)));
        return builder(context, root);
    }

    private String kind(Node entry) {
        List<NodeTuple> members = entry instanceof MappingNode mapping ? mapping.getValue() : List.of();
        if (members.size() > 1) {
            throw fault(members.get(1).getKeyNode(), "An entry has one key. Indent this line, or give it a dash.");
        }
        if (members.isEmpty()
                || !(members.get(0).getKeyNode() instanceof ScalarNode key && KINDS.contains(key.getValue()))) {
            throw fault(entry, "Expected one of " + KINDS.stream().sorted().toList() + ".");
        }
        kinds.add(key.getValue());
        return key.getValue();
    }

    private void inspect(Node node) {
        if (node.isRecursive()) {
            throw fault(node, "This anchor contains itself.");
        }
        if (!seen.add(node)) {
            return;
        }
        if (node instanceof SequenceNode list) {
            list.getValue().forEach(this::inspect);
        } else if (node instanceof MappingNode mapping) {
            Set<String> keys = new HashSet<>();
            for (NodeTuple member : mapping.getValue()) {
                inspectKey(member.getKeyNode(), keys);
                inspect(member.getValueNode());
            }
        }
    }

    private void inspectKey(Node node, Set<String> siblings) {
        if (!(node instanceof ScalarNode key)) {
            throw fault(node, "A value that starts with {{ needs quotes around it.");
        }
        if (!siblings.add(key.getValue())) {
            throw fault(key, "'" + key.getValue() + "' is given twice. Keep one.");
        }
        if (key.getValue().equals("interceptSendToEndpoint")) {
            throw fault(
                    key,
                    "interceptSendToEndpoint is not supported, because Camel cannot undo it when the file changes."
                            + " Use intercept, or put the steps before the 'to'.");
        }
    }

    private RouteFault fault(Node node, String why) {
        return new RouteFault(file.name(), LineKeeper.line(node), why);
    }
}
