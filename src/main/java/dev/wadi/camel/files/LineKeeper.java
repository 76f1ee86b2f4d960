package dev.wadi.camel.files;

import org.apache.camel.LineNumberAware;
import org.apache.camel.dsl.yaml.common.YamlDeserializationContext;
import org.apache.camel.dsl.yaml.deserializers.BeansDeserializer;
import org.apache.camel.dsl.yaml.deserializers.CustomResolver;
import org.apache.camel.dsl.yaml.deserializers.ModelDeserializersResolver;
import org.apache.camel.spi.CamelContextCustomizer;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.ConstructNode;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.nodes.Node;

/** Gives each step, and each failure to make one, its line. Camel's own count is one short for a step on one line. */
final class LineKeeper extends YamlDeserializationContext {
    private final String file;

    LineKeeper(LoadSettings settings, String file) {
        super(settings);
        this.file = file;
        setCompactNotationWarn(false);
        addResolvers(new CustomResolver(new BeansDeserializer()), new ModelDeserializersResolver());
    }

    static int line(Node node) {
        return node.getStartMark().map(mark -> mark.getLine() + 1).orElse(0);
    }

    @Override
    public @Nullable ConstructNode resolve(Node node) {
        ConstructNode constructor = super.resolve(node);
        return constructor == null ? null : entry -> construct(constructor, entry);
    }

    private Object construct(ConstructNode constructor, Node entry) {
        try {
            Object made = constructor.construct(entry);
            if (made instanceof LineNumberAware located) {
                located.setLineNumber(line(entry));
            }
            return made instanceof CamelContextCustomizer beans ? located(beans, line(entry)) : made;
        } catch (RuntimeException e) {
            throw e.getCause() instanceof UnsupportedOperationException
                    ? new RouteFault(file, line(entry), "This entry needs its options, indented under it.")
                    : RouteFault.of(file, line(entry), e);
        }
    }

    private CamelContextCustomizer located(CamelContextCustomizer beans, int line) {
        return camel -> {
            try {
                beans.configure(camel);
            } catch (RuntimeException e) {
                throw RouteFault.of(file, line, e);
            }
        };
    }
}
