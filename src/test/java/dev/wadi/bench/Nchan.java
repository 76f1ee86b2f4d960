package dev.wadi.bench;

import static dev.wadi.testing.Programs.eventually;

import dev.wadi.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** nginx with Nchan: a worker for each core, a channel for each group, events in memory, and no tokens. */
final class Nchan implements AutoCloseable {
    static final String NAME = "Nchan";
    static final String PUBLISH = "/publish/%g";

    private static final int WORKERS = Runtime.getRuntime().availableProcessors();
    private static final long KEPT_BYTES = 400 << 20;

    private final Path folder = Programs.scratch("nchan");
    private final int port = Programs.freePort();
    private final Process process;
    private final List<ProcessHandle> workers;

    /** Each channel keeps 1,000 events, or fewer where those would not fit the shared memory. */
    Nchan(Setup setup, int channels) throws IOException {
        Path config = Files.writeString(folder.resolve("nginx.conf"), """
            %s
            daemon off;
            pid nginx.pid;
            error_log stderr error;
            worker_processes %d;
            worker_rlimit_nofile 20000;
            events { worker_connections 19000; }
            http {
              access_log off;
              keepalive_requests 1000000000;
              keepalive_timeout 1h;
              client_body_buffer_size 1m;
              client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; scgi_temp_path temp; uwsgi_temp_path temp;
              nchan_shared_memory_size 1024m;
              server {
                listen 127.0.0.1:%d reuseport backlog=8192;
                location ~ ^/publish/(\\d+)$ {
                  nchan_publisher;
                  nchan_channel_id $1;
                  nchan_message_buffer_length %d;
                }
                location ~ ^/subscribe/(\\d+)$ {
                  nchan_subscriber;
                  nchan_channel_id $1;
                  nchan_subscriber_first_message newest;
                }
              }
            }
            """.formatted(
                        "load_module \"" + Programs.find("nchan-module") + "\";",
                        WORKERS,
                        port,
                        setup.atMost(1000, KEPT_BYTES / channels)));
        process = Programs.start(
                new ProcessBuilder(Programs.find("nginx"), "-p", folder.toString(), "-c", config.toString())
                        .inheritIO());
        eventually().until(() -> !process.isAlive() || process.children().count() == WORKERS);
        workers = process.children().toList();
        if (workers.isEmpty()) {
            throw new IOException("nginx did not start");
        }
        // They would outlive a master that is killed.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> workers.forEach(ProcessHandle::destroyForcibly)));
        Bench.say("  Nchan: pid %s", workers);
    }

    static Subscription subscription(Subscription.Protocol protocol, int group) {
        return Subscription.toPeer(protocol, Template.inGroup("/subscribe/%g", group));
    }

    Server server() {
        return new Server(
                port, new Meter(workers.stream().map(ProcessHandle::pid).toList(), List.of()), null);
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        workers.forEach(ProcessHandle::destroyForcibly);
        Programs.delete(folder);
    }
}
