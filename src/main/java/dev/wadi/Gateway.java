package dev.wadi;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.wadi.admin.ConsoleRoutes;
import dev.wadi.admin.ConsumerMeters;
import dev.wadi.admin.ConsumerRoutes;
import dev.wadi.admin.DescriptionRoutes;
import dev.wadi.admin.InternalRoutes;
import dev.wadi.admin.LiveSubjects;
import dev.wadi.admin.LogRoutes;
import dev.wadi.admin.Metrics;
import dev.wadi.admin.NodeRoutes;
import dev.wadi.admin.Readiness;
import dev.wadi.bus.Relay;
import dev.wadi.camel.CoreNatsComponent;
import dev.wadi.camel.EventLogComponent;
import dev.wadi.camel.PublishSteps;
import dev.wadi.camel.RouteEvents;
import dev.wadi.camel.SubscribersComponent;
import dev.wadi.camel.TransientComponent;
import dev.wadi.camel.files.FileState;
import dev.wadi.camel.files.FolderWatch;
import dev.wadi.camel.files.RouteFiles;
import dev.wadi.camel.http.InlineRoutes;
import dev.wadi.camel.steps.Steps;
import dev.wadi.event.EventParser;
import dev.wadi.log.EventLog;
import dev.wadi.log.EventWriter;
import dev.wadi.log.Subjects;
import dev.wadi.quota.Brake;
import dev.wadi.quota.Quotas;
import dev.wadi.settings.Key;
import dev.wadi.settings.Settings;
import dev.wadi.subscribe.Hub;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.camel.CamelContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One running node. Its parts start in the order of their needs and stop in the reverse. */
public final class Gateway implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Gateway.class);

    private final Deque<AutoCloseable> started = new ArrayDeque<>();
    private final Metrics metrics = new Metrics();
    private final Settings settings;
    private final EventLog log;
    private final Relay relay;
    private final Hub hub;
    private final Quotas quotas;
    private final @Nullable Telemetry telemetry;
    private final Ports ports;
    private final CamelApplication camel;
    private final RouteFiles routeFiles;

    /** Returns once both ports answer. If anything fails, what had started is stopped again. */
    public Gateway(Settings settings) throws IOException, InterruptedException {
        this(settings, true);
        LOG.info("Node {} is ready on port {} (internal: {})", settings.node(), port(), internalPort());
    }

    /** Builds the routes, and these further files, on a node that has no log server, no port and no running route. */
    public static List<FileState> checkRoutes(Settings settings, List<Path> more)
            throws IOException, InterruptedException {
        try (Gateway offline = new Gateway(settings.offline(), false)) {
            return offline.routeFiles.load(settings.path(Key.ROUTES_DIR), more);
        }
    }

    private Gateway(Settings settings, boolean serve) throws IOException, InterruptedException {
        this.settings = settings;
        try {
            int loops = Runtime.getRuntime().availableProcessors();
            Vertx vertx = Vertx.vertx(new VertxOptions()
                    .setEventLoopPoolSize(loops)
                    .setFileSystemOptions(new FileSystemOptions()
                            .setClassPathResolvingEnabled(false)
                            .setFileCachingEnabled(false)));
            started.push(() ->
                    vertx.close().toCompletionStage().toCompletableFuture().get(5, TimeUnit.SECONDS));
            URI collector = settings.get(Key.TRACING_ENDPOINT).orElse(null);
            telemetry = serve && collector != null ? own(new Telemetry(settings, collector)) : null;
            Backends backends = new Backends(settings, vertx);
            var authenticator = own(backends.authenticator());
            log = own(backends.log());
            relay = own(new Buses(settings, vertx).relay(log));
            hub = own(new HubThreads(log.reader(), settings)).hub();
            quotas = new Quotas(settings, Runtime.getRuntime().maxMemory(), spareFiles());
            ports = new Ports(settings, vertx, authenticator, hub, quotas, metrics);
            camel = own(
                    new CamelApplication(settings, (context, inlineRoutes) -> setUp(context, inlineRoutes, backends)));
            camel.open(serve);
            routeFiles = new RouteFiles(camel.context());
            if (serve) {
                own(new FolderWatch(settings.path(Key.ROUTES_DIR), routeFiles, metrics.routeFiles()));
                camel.context()
                        .getComponent("eventlog", EventLogComponent.class)
                        .endStartup();
                own(ports).listen(loops);
            }
        } catch (IOException | InterruptedException | RuntimeException e) {
            close();
            throw e;
        }
    }

    private void setUp(CamelContext context, InlineRoutes inlineRoutes, Backends backends) throws Exception {
        String environment = settings.get(Key.ENVIRONMENT);
        EventParser parser = new EventParser(settings.get(Key.JSON_DEPTH), settings.get(Key.BATCH_EVENTS));
        Brake brake = new Brake(hub::position, System::nanoTime);
        EventWriter writer =
                brake.on(metrics.watch(telemetry == null ? log.writer() : telemetry.watch(log.writer(), log)));
        metrics.watch(brake);
        metrics.watch(log.reader());
        metrics.watch(relay);
        metrics.watch(context);
        new Readiness(log.name(), log::health).addTo(context);
        Readiness.ofBus(relay).addTo(context);

        RouteEvents routeEvents = new RouteEvents(parser, new Subjects(environment));
        ConsumerMeters consumerMeters = new ConsumerMeters(metrics);
        ports.addTo(context, inlineRoutes);
        context.addComponent(
                "eventlog",
                new EventLogComponent(log, writer, routeEvents, consumerMeters::of, environment, settings.node()));
        if (telemetry != null) {
            ports.beforeRequests(telemetry::watch);
            context.getComponent("eventlog", EventLogComponent.class).observe(telemetry::watch);
        }
        context.addComponent("transient", new TransientComponent(relay, routeEvents));
        context.addComponent("subscribers", new SubscribersComponent(hub, parser));
        context.addComponent(
                "nats", new CoreNatsComponent(() -> backends.natsAddress().connect("wadi-route-" + settings.node())));
        new PublishSteps(parser, new Subjects(environment), quotas.publishRate).bind(context.getRegistry());
        Steps.bind(context.getRegistry(), parser);

        context.addRoutes(new ConsumerRoutes(log.consumers()));
        context.addRoutes(new InternalRoutes(metrics));
        context.addRoutes(new NodeRoutes(settings, metrics, ports.sessions(), this::routeFiles));
        context.addRoutes(new LogRoutes(log, consumerMeters, own(new LiveSubjects(backends::natsAddress))));
        context.addRoutes(new ConsoleRoutes());
        context.addRoutes(new DescriptionRoutes(settings));
    }

    /** Some are kept back for the log, the routes, and sockets that are accepted faster than others are closed. */
    private static long spareFiles() {
        if (ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
                && unix.getMaxFileDescriptorCount() > 0) {
            long spare = unix.getMaxFileDescriptorCount() - unix.getOpenFileDescriptorCount();
            return spare - Math.min(spare / 4, 512);
        }
        return Integer.MAX_VALUE;
    }

    public int port() {
        return ports.publicPort();
    }

    public int internalPort() {
        return ports.internalPort();
    }

    public CamelContext camel() {
        return camel.context();
    }

    public List<FileState> routeFiles() {
        return routeFiles.states();
    }

    private <T extends AutoCloseable> T own(T part) {
        started.push(part);
        return part;
    }

    /** Finishes the publishes in flight, tells subscribers to reconnect, and stops. */
    @Override
    public synchronized void close() {
        while (!started.isEmpty()) {
            try {
                started.pop().close();
            } catch (Exception e) {
                LOG.warn("A part did not stop cleanly: {}", e.toString());
            }
        }
    }
}
