package dev.wadi.testing;

import static dev.wadi.testing.Programs.unchecked;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A TCP proxy to a loopback port, which stands for a network link that can fail. */
public final class Link implements AutoCloseable {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    private final ServerSocket listener = unchecked(() -> new ServerSocket(0, 50, LOOPBACK));
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final Valve valve = new Valve();
    private final int target;
    private volatile boolean cut;

    public Link(int target) {
        this.target = target;
        Programs.background("link", this::accept);
    }

    public int port() {
        return listener.getLocalPort();
    }

    public String url() {
        return "nats://127.0.0.1:" + port();
    }

    public int connections() {
        return sockets.size() / 2;
    }

    /** Ends every connection, with whatever was on its way, and each new one. */
    public void cut() {
        cut = true;
        sockets.forEach(this::drop);
    }

    /** Nothing passes, and neither end is told. As with TCP, what was sent meanwhile arrives once the link is mended. */
    public void blackHole() {
        valve.shut();
    }

    public void mend() {
        cut = false;
        valve.open();
    }

    private void accept() {
        try {
            while (true) {
                Socket near = listener.accept();
                Programs.background("link", () -> connect(near));
            }
        } catch (IOException closed) {
            cut();
            valve.open();
        }
    }

    private void connect(Socket near) {
        valve.pass();
        try (near;
                Socket far = new Socket(LOOPBACK, target)) {
            sockets.add(near);
            sockets.add(far);
            Thread back = Programs.background("link", () -> pump(far, near));
            pump(near, far);
            back.join();
            sockets.remove(far);
        } catch (IOException | InterruptedException refused) {
            // The near end sees its connection close.
        }
        sockets.remove(near);
    }

    private void pump(Socket from, Socket to) {
        byte[] buffer = new byte[32 << 10];
        try {
            to.setTcpNoDelay(true);
            for (int count; !cut && (count = from.getInputStream().read(buffer)) > 0; ) {
                valve.pass();
                to.getOutputStream().write(buffer, 0, count);
            }
        } catch (IOException broken) {
            // Passed on below, as an end is.
        }
        valve.pass();
        drop(from);
        drop(to);
    }

    private void drop(Socket socket) {
        try {
            socket.close();
        } catch (IOException e) {
            // It is closed all the same.
        }
    }

    @Override
    public void close() {
        unchecked(() -> {
            listener.close();
            return null;
        });
    }
}
