package dev.wadi;

import static java.util.Objects.requireNonNull;

import dev.wadi.camel.BareTargets;
import dev.wadi.camel.MainFlows;
import dev.wadi.camel.http.InlineRoutes;
import dev.wadi.camel.http.LoopSafeDirect;
import dev.wadi.settings.Key;
import dev.wadi.settings.Settings;
import java.util.List;
import java.util.Properties;
import org.apache.camel.CamelContext;
import org.apache.camel.main.BaseMainSupport;
import org.apache.camel.main.Main;
import org.apache.camel.main.MainListenerSupport;
import org.apache.camel.model.ModelCamelContext;
import org.apache.camel.spi.RestConfiguration;

/** camel-main, with Wadi's defaults under whatever {@code camel.*} properties the settings hold. */
final class CamelApplication implements AutoCloseable {
    private static final int SHUTDOWN_SECONDS = 10;

    /** Adds components, steps and routes to a context that has not started yet. */
    interface Setup {
        void apply(CamelContext camel, InlineRoutes inlineRoutes) throws Exception;
    }

    private final Main main = new Main();

    CamelApplication(Settings settings, Setup setup) {
        main.setDefaultPropertyPlaceholderLocation("false");
        Properties properties = settings.properties();
        // Camel would resolve these against the working directory.
        for (Key<String> folder : List.of(Key.ROUTES_DIR, Key.DATA_DIR)) {
            properties.setProperty(folder.toString(), settings.path(folder).toString());
        }
        main.setOverrideProperties(properties);
        main.configure()
                .withName("wadi")
                .withRoutesCollectorEnabled(false)
                .withBasePackageScanEnabled(false)
                .withAutoConfigurationLogSummary(false)
                .withShutdownTimeout(SHUTDOWN_SECONDS)
                .health()
                .withEnabled(true)
                .withExposureLevel("full")
                // An integrator's source that is down is no reason to take subscribers away from this node.
                .setConsumersEnabled(false);
        main.addMainListener(new MainListenerSupport() {
            @Override
            public void beforeConfigure(BaseMainSupport configuring) {
                configuring.getCamelContext().addComponent("direct", new LoopSafeDirect());
            }

            @Override
            public void afterConfigure(BaseMainSupport configured) {
                CamelContext camel = configured.getCamelContext();
                RestConfiguration rest = requireNonNull(camel.getRestConfiguration());
                rest.setComponent("platform-http");
                // Inlining would merge routes across files, which then could not be replaced one by one.
                rest.setInlineRoutes(false);
                ((ModelCamelContext) camel).addModelLifecycleStrategy(new BareTargets());
                ((ModelCamelContext) camel).addModelLifecycleStrategy(new MainFlows());
                InlineRoutes inlineRoutes = new InlineRoutes(camel);
                camel.getManagementStrategy().addEventNotifier(inlineRoutes);
                try {
                    setup.apply(camel, inlineRoutes);
                } catch (Exception e) {
                    throw new IllegalStateException(e.getMessage(), e);
                }
            }
        });
    }

    /** @param run false to let routes be built, and none start */
    void open(boolean run) {
        if (run) {
            main.start();
        } else {
            main.init();
            context().init();
        }
    }

    CamelContext context() {
        return main.getCamelContext();
    }

    @Override
    public void close() {
        main.stop();
    }
}
