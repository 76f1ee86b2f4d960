package dev.wadi;

import dev.wadi.camel.http.InlineRoutes;
import dev.wadi.settings.Settings;
import org.apache.camel.CamelContext;
import org.apache.camel.main.BaseMainSupport;
import org.apache.camel.main.Main;
import org.apache.camel.main.MainListenerSupport;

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
        main.setOverrideProperties(settings.properties());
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
            public void afterConfigure(BaseMainSupport configured) {
                CamelContext camel = configured.getCamelContext();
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

    void start() {
        main.start();
    }

    CamelContext context() {
        return main.getCamelContext();
    }

    @Override
    public void close() {
        main.stop();
    }
}
